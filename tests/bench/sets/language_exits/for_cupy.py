"""The host's side of cuda.cu, with the grids of isarek.ml."""

from sets.grids import along_x

raise_first_hit = along_x("raise_first_hit")
break_row_search = along_x("break_row_search")
return_guard = along_x("return_guard")
block_sums = along_x("block_sums")
block_prefixes = along_x("block_prefixes")


def break_escape(launch, n, *rest):
    launch("break_escape", (int(n) // 32, int(n) // 8), (32, 8), n, *rest)
