"""What tables cost: loads, private memory, compilations and hidden vectors. And float atomics as PTX."""

import pytest
from dumps import run_dumped

PROGRAM = """
let%kernel k (v : int32 vector) (out : int32 vector) =
  let g = global_idx_x in
  out.(g) <- begin {body} end
let out = Vector.create Int32 64
let () = k ~grid:1 ~block:64 (Vector.init Int32 64 (fun i -> Int32.of_int (i * i))) out
let () = Vector.iter (Printf.printf "%ld ") out
"""


def dump_of(isarek, body):
    code = PROGRAM.format(body=body)
    dump = run_dumped(isarek, code)
    assert dump.stdout == isarek.output(code, "interpreter")
    return dump


@pytest.mark.parametrize(
    "body",
    [
        "g * [| 3; 1; 4 |].(2)",
        "Array.fold_left (fun h x -> h * x + g) 1 [| 3; 1; 4; 1; 5 |]",
        "Array.fold_left (Array.fold_left (fun h (x, y) -> h * x + y + g)) 1 [| [| (3, 1); (4, 1) |]; [| (5, 9) |] |]",
        "let m = Array.init_matrix 3 3 (fun r c -> g * r + c) in m.(1).(2) <- 7; m.(2).(1) + m.(1).(2)",
    ],
)
def test_constant_indices_cost_no_load(isarek, body):
    assert "load" not in dump_of(isarek, body).operations("fold")


def test_no_thread_rebuilds_a_literal_and_its_range_proves_checks(isarek):
    dump = dump_of(isarek, "let at i = [| 3; 1; 0; 2 |].(i) in v.(at (at (v.(g) land 3)))")
    operations = dump.operations("proofs")
    assert operations.count("store") == 1 and "clear" not in operations and "check" not in operations
    assert dump.after("proofs").partition("\n{\n")[0].count("vector") == 3


def test_choosing_a_row_takes_no_branch(isarek):
    dump = dump_of(isarek, "[| [| 3; 1 |]; [| 4; 1 |]; [| 5; 9 |] |].(g mod 3).(g land 1)")
    assert dump.operations("fold").count("load") == 1 and "if" not in dump.operations("fold")


def test_a_table_compiles_anew_only_when_its_lengths_change(isarek):
    code = """
    let table = [| [| None; None |]; [| None; None |] |]
    let%kernel k (out : int32 vector) = out.(0) <- match table.(1).(out.(1)) with Some x -> x | None -> -1
    let out = Vector.create Int32 2
    let run () = k ~threads:1 out; Printf.printf "%ld " out.(0)
    let () = run (); table.(1).(0) <- Some 4; run (); table.(1) <- [| Some 5; None |]; run ()
    """
    same, longer = (run_dumped(isarek, code + end) for end in ("", "let () = table.(1) <- Array.make 3 None; run ()"))
    assert (same.stdout, longer.stdout) == ("-1 4 5 ", "-1 4 5 -1 ")
    assert [[title for title, _ in dump.sections].count("plan") for dump in (same, longer)] == [1, 2]


def test_a_table_past_the_limit_is_refused_at_once(isarek):
    code = "let () = let t = Array.make 100_000 (Array.make 100_000 0) in ignore [%kernel fun v -> v.(0) <- t.(1).(1)]"
    assert "a table holds at most 16777216 values, but t has more" in isarek.refusal(code)


def test_guarded_float_atomics_compile_for_cuda(isarek):
    code = """
    let%kernel k (v : float64 vector) (w : float32 vector) =
      w.(1) <- atomic_exch w 0 (Float64.to_float32 (atomic_max v (0, 1) 1.0))
    let () = print_string (Kernel.source "ptx" k)
    """
    ptx = isarek.output(code)
    assert "cas.b64" in ptx and "exch.b32" in ptx
