"""What someone who knows only Python, C or CUDA writes must get an error that leads straight to its fix."""

import pytest

KERNEL = "let%kernel k (a : float32 vector) (out : float32 vector) =\n  let i = global_idx_x in\n  "
HOST = "let%kernel fill (v : float32 vector) = v.(global_idx_x) <- 1.0\nlet v = Vector.create Float32 8;;\n"

# The mistake, and a part of its report.
IN_KERNELS = [
    ("out[i] = a[i];", "`out.(i) <- ...`"),
    ("out.(i) <- sqrt a[i + 1]", "`a.(i + 1)`"),
    ("out[i][0] <- 1.0", "`out.(i, 0) <- ...`"),
    ("out.[i] <- 1.0", "`out.(i) <- ...`"),
    ("let x = a.(i)\n  out.(i) <- x", "expected `in` after this"),
    ("let x = 1.0;\n  out.(i) <- x", "`in` in place of this"),
    ("if i > 0 then let x = 1.0\n    out.(i) <- x", "expected `in` after this"),
    ("if i > 0 and i < 7 then ()", "`a && b`"),
    ("let ok = i > 0 and i < 7 in ()", "`a && b`"),
    ("if (i < 4) { i = 1; }", "`if c then begin"),
    ("while i < 4 { barrier () }", "`while c do"),
    ("out.(i) <- (i < 4) ? a.(i) : 0.0", "`if c then a else b`"),
    ("out.(i<4?i:0) <- 1.0", "`if c then a else b`"),
    ("out.(i) <- 1.0 if i < 4 else 0.0", "`if c then a else b`"),
    ("let N = 4 in ()", "write `n`"),
    ("A.(i) <- 1.0", "write `a`"),
    ("atomicAdd(&out[i / 2], 1.0);", "`atomic_add out (i / 2) x`"),
    ("cuda.atomic.max(out, 0, 1.0)", "`atomic_max v i x`"),
    ("cuda.syncthreads()", "`barrier ()`"),
    ("int j = i + 1;", "`let j = ... in`"),
    ("total = 0;\n  ()", "`let total = ... in`"),
    ("out.(i) +=. 1.0", "write it out"),
    ("out.(i | 1) <- 1.0", "`a lor b`"),
    ("for j = 0 to 8 step 2 do () done", "use `while`"),
]
ON_THE_HOST = [
    ("print_float v[0]", "`v.(0)`"),
    ("v[1:3]", "Vector.slice"),
    ("let n = 8\nfill ~threads:n v", "start line 4 with `let () =`"),
    ("let n = 8;\nfill ~threads:n v", "`;;` in place of this"),
    ("let%kernel k (v : float32 vector) = v.(0) <- 1.0\nk ~threads:1 v", "`;;` after this"),
    ("fill ~threads:8 v\nDisplay.plot v", "`;` after this"),
    ("let TILE = 16", "write `tile`"),
    ("let Mean x y = x + y", "write `mean`"),
    ("fill ~threads=8 v", "`~threads:value`"),
    ("let f (a : int, b : int) = a", "its own brackets"),
    ("let f (a : int):\n  a", "`=` in place of `:`"),
    ("__global__ void k(float *a) { a[0] = 1; }", "`let%kernel"),
    ("@cuda.jit\ndef k(a):", "`let%kernel"),
    ("from numba import cuda", "need no import"),
    ("#define N 16", "`let tile = 16`"),
    ("np.zeros(3)", "Vector.create"),
    ("%%time\nprint_int 1", "`#time"),
    ("%unknown", "`#help`"),
    ("!ls -l", "Sys.readdir"),
    ("!nvidia-smi", "`#devices`"),
    ("!my_script", "shell command"),
    ("?List.map", "`#show List.map`"),
    ("print_int?", "`#show print_int`"),
]
# Each is close to a habit, but has a mistake of another kind, and must keep its own report.
OTHER_MISTAKES = [
    ("List.length[1; 2] +. 1.0", "but float was expected"),
    ('let f ?(n = 1) (x : int) = x + n + "s"', "has type string"),
    ("let f = function Som x -> x", "did you mean Some?"),
    ("type p = { x : int; y : int };; let f r = { r with x = 1 + }", "expected an expression"),
    ("let a = 1 and b = in a", "expected an expression"),
    ("let x = unknown +\n  1 + 2\n  + 3\nprint_int x", "unbound value unknown"),
]


@pytest.mark.parametrize(
    ("prelude", "code", "advice"),
    [(KERNEL, *case) for case in IN_KERNELS] + [(HOST, *case) for case in ON_THE_HOST + OTHER_MISTAKES],
    ids=lambda value: {KERNEL: "kernel", HOST: "host"}.get(value),
)
def test_the_report_leads_to_the_fix(isarek, prelude, code, advice):
    assert advice in isarek.error(prelude + code, "interpreter")
