"""Kernel.profile, measure and roofline give the counts that a GPU programming textbook derives."""

import re

SIDE = 64
WARPS = SIDE * SIDE // 32
COLUMNS = ("loads", "stores", "bank conflicts", "divergence", "active")

TRANSPOSES = f"""
let%kernel naive (a : float32 vector) (b : float32 vector) =
  let x = a.(global_idx_y, global_idx_x) in
  b.(global_idx_x, global_idx_y) <- x

let[@sarek.module] through_tile pitch tile a b =
  let x = a.(global_idx_y, global_idx_x) in
  tile.(thread_idx_y * pitch + thread_idx_x) <- x;
  barrier ();
  let y = tile.(thread_idx_x * pitch + thread_idx_y) in
  b.(block_idx_x * 32 + thread_idx_y, block_idx_y * 32 + thread_idx_x) <- y

let%kernel tiled (a : float32 vector) (b : float32 vector) =
  let%shared tile = Array.create Float32 (32 * 32) in
  through_tile 32 tile a b

let%kernel padded (a : float32 vector) (b : float32 vector) =
  let%shared tile = Array.create Float32 (32 * 33) in
  through_tile 33 tile a b

let a = Vector.init Float32 ({SIDE}, {SIDE}) float
let b = Vector.create Float32 ({SIDE}, {SIDE})
let transpose k =
  Kernel.profile (fun () -> Execute.run k ~grid:({SIDE // 32}, {SIDE // 32}) ~block:(32, 32) [Vec a; Vec b]);
  assert (b.(3, 40) = a.(40, 3));;
"""


def counts(output, code):
    """The cells that are not empty, in the row whose source has this code."""
    row = next(line for line in output.splitlines() if code in line)
    return re.findall(r"\d+ \([\d.]+\)|\d+ of \d+|\d+%", row[: row.index(code)])


def test_a_naive_transpose_scatters_its_stores(isarek):
    output = isarek.output(TRANSPOSES + "transpose naive")
    assert all(column in output for column in COLUMNS)
    assert counts(output, "let x = a.") == [f"{4 * WARPS} (4)", "100%"]
    assert counts(output, "<- x") == [f"{32 * WARPS} (32)", "100%"]


def test_a_tile_trades_them_for_bank_conflicts(isarek):
    output = isarek.output(TRANSPOSES + "transpose tiled")
    assert counts(output, "<- x") == ["0 (0)", "100%"]
    assert counts(output, "let y = tile") == [f"{31 * WARPS} (31)", "100%"]
    assert counts(output, "<- y") == [f"{4 * WARPS} (4)", "100%"]


def test_padding_removes_the_conflicts(isarek):
    output = isarek.output(TRANSPOSES + "transpose padded")
    assert counts(output, "let y = tile") == ["0 (0)", "100%"]
    assert counts(output, "<- y") == [f"{4 * WARPS} (4)", "100%"]


def test_divergence_is_counted_by_warp_and_summed_over_launches(isarek):
    output = isarek.output("""
        let%kernel split (v : int32 vector) =
          if thread_idx_x mod 2 = 0 then
            v.(thread_idx_x) <- 1;
          if thread_idx_x < 32 then
            v.(thread_idx_x) <- 2
        let v = Vector.create Int32 64
        let () = Kernel.profile (fun () -> for _ = 1 to 3 do split ~grid:1 ~block:64 v done)
    """)
    assert "split, 3 launches" in output
    assert counts(output, "mod 2 = 0") == ["6 of 6", "100%"]
    assert counts(output, "<- 1") == ["24 (4)", "50%"]
    assert counts(output, "< 32") == ["0 of 6", "100%"]


def test_launches_return_to_their_device_after_an_exception(isarek):
    output = isarek.output("""
        let%kernel race (v : int32 vector) = v.(0) <- thread_idx_x
        let launch () = race ~threads:2 (Vector.create Int32 1)
        let () = try Kernel.profile launch with Kernel_fault _ -> print_endline "checked"
        let () = launch ()
    """)
    assert output == "checked\n"


def test_the_guard_of_threads_is_no_divergence_and_contention_is_the_costliest_line(isarek):
    output = isarek.output("""
        let%kernel tally (v : int32 vector) (bins : int32 vector) =
          let x = v.(global_idx_x) in
          ignore (atomic_add bins (x land 1) 1)
        let v = Vector.init Int32 40 Int32.of_int
        let () = Kernel.profile (fun () -> tally ~threads:40 v (Vector.create Int32 2))
    """)
    assert "atomic conflicts" in output and not re.search(r"\d+ of \d+", output)
    assert counts(output, "ignore (") == ["2 (1)", f"{15 + 3} (9)", "62%"]
    assert "Line 4 has 80% of the cost." in output


def test_measure_gives_the_counts_and_prints_nothing(isarek):
    output = isarek.output("""
        let%kernel k (v : float32 vector) =
          let%shared s = Array.create Float32 64 in
          let t = thread_idx_x in
          s.(2 * t) <- sqrt v.(t) *. 3.0 +. 1.0;
          barrier ();
          if t < 5 then ignore (atomic_add v 32 (-. s.(0)))
        let c = Kernel.measure (fun () -> k ~grid:1 ~block:32 (Vector.create Float32 33))
        let () = Printf.printf "%d %d %d " c.Kernel.loads c.Kernel.stores c.Kernel.flops
        let () = Kernel.(Printf.printf "%d %d %d" c.bank_conflicts c.atomic_conflicts c.divergent_branches)
    """)
    assert output == f"4 1 {32 * 3 + 5} 1 4 1"


def test_a_roofline_compares_versions_in_a_table_and_a_plot(isarek):
    output = isarek.output("""
        let%kernel power (v : float32 vector) n =
          let x = ref v.(global_idx_x) in
          for _ = 1 to n do x := !x *. !x +. 1.0 done;
          v.(global_idx_x) <- !x
        let version n () = power ~threads:32 (Vector.create Float32 32) n
        let () = Kernel.roofline ["none", version 0; "<b>few", version 4; "many", version 160]
    """)
    assert [line.split() for line in output.splitlines()[1:4]] == [
        ["none", "4", "4", "0", "0", "0", "0", "0", "memory", "1"],
        ["<b>few", "4", "4", "256", "0", "0", "0", "1", "memory", "1"],
        ["many", "4", "4", "10240", "0", "0", "0", "40", "arithmetic", "0.5"],
    ]
    plot = (isarek.folder / "isarek-1.svg").read_text()
    assert plot.count("<circle") == 2 and "&lt;b&gt;few" in plot and "none (no flops)" in plot
