"""The host's side of cuda.cu, with the grids of isarek.ml."""

from sets.grids import along_x, over_image

literal_lbm = captured_lbm = over_image("lbm")
literal_sbox = captured_sbox = along_x("sbox")
