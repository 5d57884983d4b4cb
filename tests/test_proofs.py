"""Which checks a launch proves, however a guarded index is spelt. tests/unit/proofs_test.c has the rules themselves."""

import pytest
from dumps import run_dumped

PROGRAM = """
let%kernel k (w : int32) (h : int32) (r : int32) (a : int32 vector) (out : int32 vector) =
  let x = global_idx_x and y = global_idx_y and sum = ref 0 in
  let add j = sum := 3 * !sum + a.(j) in
  if x < w && y < h then begin
    let i = y * w + x in
    begin {body} end;
    out.(i) <- !sum
  end
let a = Vector.init Int32 600 Int32.of_int and out = Vector.create Int32 600
let () = k ~grid:(2, 3) ~block:(16, 8) 30 20 2 a out; Vector.iter (Printf.printf "%ld ") out
"""
WINDOW = "for dy = -r to r do for dx = -r to r do if x + dx >= 0 && x + dx < w && y + dy >= 0 && y + dy < h then"

# Each is in bounds. With the first text replaced by the second, it is not.
SPELLINGS = [
    (f"{WINDOW} add ((y + dy) * w + x + dx) done done", "x + dx < w", "x + dx <= w"),
    (f"{WINDOW} add (i + dy * w + dx) done done", "y + dy >= 0", "y + dy >= -1"),
    (
        "let c = i mod w and q = i / w in if c > 0 && q > 0 && q < h - 1 then (add (i - w - 1); add (i + w))",
        "c > 0 &&",
        "",
    ),
    ("let q = i / w in let c = i - q * w in add (c * h + q)", "c * h", "1 + c * h"),
    ("if i mod w < w - 1 then add (i + 1)", "< w - 1", "< w"),
    ("for k = 0 to min i 15 do add (i - k) done", "min i", "max i"),
    ("for k = 0 to 15 do if x >= k then add (y * w + x - k) done", "x >= k", "x + 1 >= k"),
    ("for k = 0 to 15 do if k < w * h - i then add (i + k) done", "k < w", "k <= w"),
    ("for k = 0 to 2 do if 2 * x + k < w then add (y * w + 2 * x + k) done", "k < w", "k <= w"),
]


@pytest.mark.parametrize("body", [body for body, _, _ in SPELLINGS])
def test_a_guarded_index_loses_its_check_however_its_sum_is_grouped(isarek, body):
    code = PROGRAM.format(body=body)
    dump = run_dumped(isarek, code)
    assert "check" not in dump.operations("proofs")
    assert dump.stdout == isarek.output(code, "interpreter")


@pytest.mark.parametrize(("body", "right", "wrong"), SPELLINGS)
def test_a_guard_that_is_one_out_still_faults(isarek, body, right, wrong):
    assert "out of bounds" in isarek.error(PROGRAM.format(body=body.replace(right, wrong)))
