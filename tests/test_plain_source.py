"""Kernel.source ~checks:false reads as a person's kernel does, and computes what the original does."""

import pytest

STENCIL = """
let%kernel smooth (a : float32 vector) (out : float32 vector) (n : int32) =
  let i = global_idx_x and sum = ref 0.0 in
  for k = 0 to n - 1 do
    sum := !sum +. 0.5 *. (if i >= k && a.(i - k) > 0.0 then exp a.(i - k) else 1.0)
  done;
  out.(i) <- !sum;;
"""
# Names that the languages reserve, structs, ids below zero, hashes, breaks, tables, a routine of ours, and atomics.
MIXED = """
type inner = { weight : float32; big : int64 } [@@sarek.type]
type body = { mutable local : float32; part : inner } [@@sarek.type]
let%kernel step (input : body vector) (out : int32 vector) (half : int32) =
  let%shared (x_2 : int32) = () in
  let x = thread_idx_x - half in
  x_2.(thread_idx_x) <- (if thread_idx_x - half < 0 then x mod 3 else (x * 1664525 + 1013904223) lsr 20);
  barrier ();
  let x = ref (x_2.(block_dim_x - 1 - thread_idx_x)) and j = ref 0 in
  while !j < 3 && (input.(!j).part.weight > 0.0 || !x > 5) do x := abs !x + (1 lsl !j); incr j done;
  for k = thread_idx_x downto -1 do if !x mod 5 = 0 then break (); x := !x + k done;
  let primes = [| 2; 3; 5 |] and pairs = [| (1, 7L); (4, 2L); (2, 1L) |] in
  while true do incr x; if primes.(!j mod 3) + fst pairs.(thread_idx_x mod 3) < !x then break () done;
  input.(global_idx_x).local <- Rand.uniform 7 global_idx_x;
  ignore (atomic_add out (global_idx_x / 2) (!x + Int64.to_int32 input.(global_idx_x).part.big))

let run launch =
  let body i = { local = 0.0; part = { weight = float (i mod 2); big = Int64.of_int i } } in
  let input = Vector.init body_custom 16 body and out = Vector.create Int32 8 in
  launch input out;
  input, out;;
"""


def test_cuda_is_as_a_person_writes_it(isarek):
    assert isarek.output(STENCIL + 'print_string (Kernel.source ~checks:false "cuda" smooth)').splitlines() == [
        "// For blocks of 256 threads.",
        "__global__ void smooth(const float *a, float *out, int n) {",
        "    int i = blockIdx.x * blockDim.x + threadIdx.x;",
        "    float sum = 0.0f;",
        "    for (int k = 0; k < n; k++) {",
        "        sum = sum + 0.5f * ((k <= i && a[i - k] > 0.0f) ? expf(a[i - k]) : 1.0f);",
        "    }",
        "    out[i] = sum;",
        "}",
    ]


def test_the_ir_loses_its_checks_too(isarek):
    source = 'print_string (Kernel.source ~checks:{} "ir" smooth)'
    assert "check" in isarek.output(STENCIL + source.format("true"))
    assert "check" not in isarek.output(STENCIL + source.format("false"))


@pytest.mark.parametrize(
    ("backend", "language", "options"),
    [
        ("opencl", "opencl", '~lang:OpenCL_Source ~kernel_name:"step_"'),
        ("vulkan", "glsl", '~lang:GLSL_Source ~kernel_name:"main"'),
    ],
)
def test_it_compiles_and_gives_the_same(isarek, backend, language, options):
    isarek.require(backend)
    code = f"""
        let source = Kernel.source ~block:8 ~checks:false "{language}" step
        let foreign input out =
          Execute.run_source ~source {options} ~inject_lengths:false ~grid:2 ~block:8 [Vec input; Vec out; Int32 4l]
        let device = Device.get_device_by_backend "interpreter"
        let () = print_string (string_of_bool (run foreign = run (fun a b -> step ~device ~grid:2 ~block:8 a b 4)))
    """
    assert isarek.output(MIXED + code, backend) == "true"
