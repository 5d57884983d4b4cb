"""The text form of Kernel.trace. tests/jupyter/test_trace_picture.py has the picture."""

import pytest

REVERSE = """let%kernel reverse (v : int32 vector) (out : int32 vector) n =
  let%shared s = Array.create Int32 4 in
  s.(thread_idx_x) <- v.(global_idx_x);
  if n > 0 then barrier ();
  if thread_idx_x < 3 then out.(global_idx_x) <- s.(3 - thread_idx_x)
let fresh n = Vector.create Int32 n;;
"""


def rows(isarek, code):
    """The lines of the trace, less their spacing and rules."""
    return [" ".join(line.split()) for line in isarek.output(code).splitlines() if line and "─" not in line]


def test_a_panel_for_each_phase(isarek):
    assert rows(isarek, REVERSE + "Kernel.trace (fun () -> reverse ~grid:1 ~block:4 (fresh 4) (fresh 5) 1)") == [
        "reverse: 4 threads",
        "before the first barrier",
        "0 1 2 3",
        "v read 0 1 2 3 line 3",
        "s written 0 1 2 3 line 3",
        "after barrier 1 (line 4)",
        "0 1 2 3 4",
        "s read . 2 1 0 line 5",
        "out written 0 1 2 . . line 5",
        "A cell names the thread that touched it. A dot: untouched.",
    ]


def test_both_sides_of_every_race_are_marked_and_the_program_goes_on(isarek):
    found = rows(isarek, REVERSE + "Kernel.trace (fun () -> reverse ~grid:1 ~block:4 (fresh 4) (fresh 4) 0)")
    assert "s written 0 1! 2! 3! line 3" in found and "s read . 2! 1! 0! line 5" in found
    assert "First mistake: data race on s.(3)" in found


def test_a_race_with_a_later_block_is_marked_in_the_block_that_is_shown(isarek):
    code = "let%kernel k (v : int32 vector) = v.(global_idx_x + block_idx_x * (-1)) <- block_idx_x + 1;;\n"
    code += "Kernel.trace ~block:0 (fun () -> k ~grid:2 ~block:2 (Vector.create Int32 3))"
    assert "v written 0 1! . line 1" in rows(isarek, code)


def test_small_grids_are_shown_whole_and_large_ones_by_a_block(isarek):
    launch = "(fun () -> reverse ~grid:{0} ~block:4 (fresh (4 * {0})) (fresh (4 * {0})) 1)"
    found = rows(isarek, REVERSE + "Kernel.trace " + launch.format(2))
    assert "v read 0 1 2 3 4 5 6 7 line 3" in found and "s written in block 1 4 5 6 7 line 3" in found
    found = rows(isarek, REVERSE + "Kernel.trace " + launch.format(5000))
    assert "only one block is shown" in found[1] and len(found) < 20
    found = rows(isarek, REVERSE + "Kernel.trace ~block:1001 " + launch.format(5000))
    assert found[0] == "reverse: 20000 threads, in blocks of 4; block 1001"
    assert "v read 4000+ . . . . 0 1 2 3 . . . . . . . . line 3" in found


def test_a_view_is_drawn_in_its_own_shape_and_a_record_is_one_cell(isarek):
    found = rows(
        isarek,
        """type pair = { a : float32; b : float32 } [@@sarek.type]
        let%kernel k (m : pair vector) (count : int32 vector) (spare : int32 vector) =
          m.(global_idx_x, 1) <- { a = 1.0; b = 2.0 }; ignore (atomic_inc count 0)
        let m = Vector.transpose (Vector.create pair_custom (2, 3))
        let () = Kernel.trace (fun () -> k ~threads:3 m (Vector.create Int32 1) (Vector.create Int32 2))""",
    )
    assert found[2:5] == ["m written 0, . 0 line 3", "1, . 1", "2, . 2"]
    assert found[6:8] == ["count updated atomically ×3 line 3", "spare untouched . ."]


def test_shaped_shared_arrays_keep_their_axes(isarek):
    found = rows(
        isarek,
        """let%kernel k () = let%shared s = Array.create Int32 (2, 1, 2) in s.(thread_idx_x, 0, 1) <- 1
        let () = Kernel.trace (fun () -> k ~grid:1 ~block:2 ())""",
    )
    assert found[2:4] == ["s written 0, 0, . 0 line 1", "1, 0, . 1"]


def test_a_long_trace_is_cut_and_says_so(isarek):
    output = isarek.output("""
        let%kernel k (v : int32 vector) = for _ = 1 to 3000 do v.(thread_idx_x) <- 1; barrier () done
        let () = Kernel.trace (fun () -> for _ = 1 to 10 do k ~grid:1 ~block:16 (Vector.create Int32 16) done)
    """)
    assert "the later ones are left out" in output and "Only the first 8 launches are shown, of 10." in output
    assert len(output) < 100000


def test_what_led_to_a_fault_is_shown(isarek):
    result = isarek.run(REVERSE + "Kernel.trace (fun () -> reverse ~grid:1 ~block:4 (fresh 4) (fresh 2) 1)")
    assert "s written" in result.stdout and result.stderr.startswith("Kernel_fault: index 2 is out of bounds")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("Kernel.trace ignore", "launched no kernel"),
        ("Kernel.trace ~block:(-1) ignore", "counts from 0"),
        (
            "Kernel.trace ~block:4 (fun () -> reverse ~grid:1 ~block:4 (fresh 4) (fresh 4) 1)",
            "no launch has that block",
        ),
        ("Kernel.roofline []", "1 to 8 versions"),
        ('Kernel.roofline ["idle", ignore]', "launched no kernel"),
    ],
)
def test_refusals(isarek, call, message):
    assert message in isarek.error(REVERSE + call)
