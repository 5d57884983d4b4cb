"""The warnings for a launch that does not fit its kernel: a short grid, a repeated index, and wrong axes."""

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
        ("fill ~grid:(900 / 256) ~block:256 (Vector.slice v 7 900) 900", 132),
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


POSITIONS = """
let%kernel ones (out : int32 vector) = out.(thread_idx_x) <- 1
let%kernel by_hand (out : int32 vector) = out.(block_idx_x * block_dim_x + thread_idx_x) <- 1
let%kernel count (bins : int32 vector) = ignore (atomic_inc bins thread_idx_x)
let%kernel fill (m : int32 vector) =
  let r = global_idx_y and c = global_idx_x in
  if r < Vector.dim m 0 && c < Vector.dim m 1 then m.(r, c) <- 1
let%kernel inner (m : int32 vector) = m.(global_idx_y + 1, global_idx_x + 1) <- 1
let%kernel paste (m : int32 vector) (row : int32 vector) =
  m.(global_idx_y, global_idx_x) <- row.(global_idx_y, global_idx_x)
let zeros n = Vector.create Int32 n and matrix r c = Vector.create Int32 (r, c);;
"""


@pytest.mark.parametrize(
    ("launch", "message"),
    [
        ("for n = 300 to 303 do ones ~threads:n (zeros n) done", "all 2 blocks of this launch use the same elements"),
        ("fill ~threads:(30, 50) (matrix 30 50)", "30 threads along x, but m has 50 elements that way: are its axes"),
        ("fill ~grid:(7, 2) ~block:(16, 16) (matrix 100 20)", "is ~threads:(20, 100)"),
        ("try inner ~threads:(8, 18) (matrix 10 20) with Kernel_fault _ -> ()", "swapped"),
        ("fill ~threads:(30 * 50) (matrix 30 50)", "1 thread along y, but m has 30 elements that way: is an axis"),
        ("fill ~grid:(4, 2) ~block:16 (matrix 30 50)", "2 threads along y"),
        ("fill ~grid:4 ~block:(16, 16) (matrix 30 50)", "16 threads along y"),
    ],
)
def test_threads_that_are_not_where_the_kernel_expects_are_warned_of_once(isarek, launch, message):
    result = isarek.run(POSITIONS + launch)
    assert (result.returncode, result.stderr.count("Warning"), result.stderr.count(message)) == (0, 1, 1)


def test_borders_parts_and_private_bins_get_no_warning(isarek):
    result = isarek.run(
        POSITIONS
        + """
        ones ~threads:200 (zeros 5000);
        by_hand ~threads:5000 (zeros 5000);
        count ~threads:5000 (zeros 256);
        fill ~grid:(4, 2) ~block:(16, 16) (matrix 30 50);
        fill ~threads:(10, 10) (matrix 30 50);
        fill ~threads:(3, 4) (matrix 4 5);
        fill ~threads:50 (matrix 1 50);
        inner ~threads:(18, 8) (matrix 10 20);
        inner ~threads:(18, 1) (matrix 3 20);
        paste ~threads:50 (matrix 30 50) (matrix 1 50)
        """
    )
    assert (result.returncode, result.stderr) == (0, "")
