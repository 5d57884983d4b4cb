"""The warning for a grid that stops short of a vector."""

import pytest

KERNELS = """
let%kernel fill (out : float32 vector) (n : int32) = if global_idx_x < n then out.(global_idx_x) <- 1.0
let%kernel paint (out : float32 vector) (width : int32) = out.(global_idx_y * width + global_idx_x) <- 1.0
let%kernel stride (out : float32 vector) (n : int32) =
  let i = ref global_idx_x in
  while !i < n do out.(!i) <- 1.0; i := !i + get_global_size 0 done
let%kernel inner (out : float32 vector) = out.(global_idx_x + 1) <- 1.0
let%kernel first (out : float32 vector) (source : float32 vector) = out.(global_idx_x) <- source.(global_idx_x)
let v = Vector.create Float32 1000;;
"""


@pytest.mark.parametrize(
    ("launch", "untouched"),
    [
        ("for _ = 1 to 3 do fill ~grid:(1000 / 256) ~block:256 v 1000 done", 232),
        ("paint ~grid:(50 / 16, 20 / 4) ~block:(16, 4) v 50", 40),
    ],
)
def test_a_grid_that_was_rounded_down_is_warned_of_once(isarek, launch, untouched):
    result = isarek.run(KERNELS + launch)
    assert result.returncode == 0
    assert result.stderr.count(f"the grid stops short of out, and leaves {untouched} elements untouched") == 1


def test_other_grids_get_no_warning(isarek):
    result = isarek.run(
        KERNELS
        + """
        fill ~grid:4 ~block:256 v 1000;
        fill ~grid:2 ~block:256 v 1000;
        fill ~threads:990 v 1000;
        stride ~grid:3 ~block:256 v 1000;
        inner ~grid:2 ~block:499 v;
        first ~grid:3 ~block:256 (Vector.create Float32 768) v
        """
    )
    assert (result.returncode, result.stderr) == (0, "")
