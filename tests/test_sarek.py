"""Programs in the shape of Sarek's own tests, and the parts of its API that are left out."""

import pytest

# A harness beside the test reads the options, as Sarek's does, and one file for each back end registers it.
PROJECT = {
    "backend_vulkan.ml": "let init () = Sarek_vulkan.Vulkan_plugin.init ()",
    "backend_metal.ml": "let init () = Sarek_metal.Metal_plugin.init ()",
    "Harness.ml": """
open Spoc_core
let wanted = ref (fun (d : Device.t) -> d.id = 0)
let only framework = Arg.Unit (fun () -> wanted := fun d -> d.Device.framework = framework)
let options =
  [ ("-d", Arg.Int (fun id -> wanted := fun d -> d.Device.id = id), "");
    ("--benchmark", Arg.Unit (fun () -> wanted := fun _ -> true), "");
    ("--vulkan", only "Vulkan", ""); ("--native", only "Native", ""); ("--interpreter", only "Interpreter", "") ]
let run test =
  Backend_vulkan.init (); Backend_metal.init ();
  Arg.parse options ignore "";
  Device.init () |> Array.iter (fun d -> if !wanted d then Printf.printf "%d %g\\n" d.Device.id (test d))
""",
    "helpers.ml": "module Harness = Harness",
    "lib/discs.ml": """
type float32 = float
type disc = {radius : float32} [@@sarek.type]
let[@sarek.module] girth (d : disc) : float32 = 6.0 *. d.radius
""",
    "test.ml": """
module Harness = Helpers.Harness
let%sarek_include _ = "lib/discs.ml"
let discs = Vector.init Discs.disc_custom 8 (fun i -> {Discs.radius = float i})
let%sarek_include _ = "lib/discs.ml"
let measure = snd [%kernel fun (discs : Discs.disc vector) (out : float32 vector) ->
  let open Discs in out.(global_thread_id) <- girth discs.(global_thread_id)]
let () = Harness.run (fun device ->
  let out = Spoc_core.Vector.create Vector.float32 8 in
  Sarek.Execute.run_vectors ~device ~ir:(Option.get measure.Sarek.Kirc_types.body_ir) ~args:[Vec discs; Vec out]
    ~block:(Execute.dims1d 4) ~grid:(Execute.dims1d 2) ();
  Transfer.flush device;
  Vector.get out 7)
""",
}


def write(isarek, files):
    for name, text in files.items():
        path = isarek.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


@pytest.mark.parametrize("option", ["--native", "--interpreter", "--vulkan", "--benchmark", "-d"])
def test_a_program_with_a_harness_runs_where_its_options_say(isarek, option):
    write(isarek, {f"suite/{name}": text for name, text in PROJECT.items()})
    backends = [device["backend"] for device in isarek.devices()]
    words, ids = [option], list(range(len(backends)))
    if option == "-d":
        ids = ids[-1:]
        words += ids
    elif option != "--benchmark":
        isarek.require(option[2:])
        ids = [place for place in ids if backends[place] == option[2:]]
    result = isarek("run", "suite/test.ml", "--", *words)
    assert (result.stderr, result.stdout) == ("", "".join(f"{place} 42\n" for place in ids))


def test_a_file_of_ones_own_hides_the_bare_math(isarek):
    program = 'let () = Printf.printf "%d %ld" (Math.pow 1) (Sarek_stdlib.Math.pow 2l 3l)'
    write(isarek, {"math.ml": "let pow x = x + 1", "a.ml": program})
    assert isarek("run", "a.ml").stdout == "2 8"


def test_a_glsl_kernel_runs_under_any_name(isarek):
    isarek.require("vulkan")
    shader = "#version 450\nlayout(binding = 0) buffer B { int v[]; };\nvoid main() { v[0] = 7; }"
    program = f"""let v = Vector.create Int32 1 in
        Execute.run_source ~source:{{|{shader}|}} ~lang:GLSL_Source ~kernel_name:"seven" ~grid:1 ~block:1
          ~inject_lengths:false [Vec v];
        print_string (Int32.to_string v.(0))"""
    write(isarek, {"a.ml": program})
    assert isarek("--vulkan", "run", "a.ml").stdout == "7"


@pytest.mark.parametrize(
    ("code", "name", "instead"),
    [
        ("open Sarek;; Sarek_ir_interp.VInt32 0l", "Sarek_ir_interp", '"interpreter"'),
        ("open Sarek.Sarek_fusion", "Sarek_fusion", "helpers of one kernel"),
        ("Sarek_ir_cuda.generate", "Sarek_ir_cuda", "Kernel.source"),
        ("Sarek.Sarek_ir.SEmpty", "SEmpty", "[%kernel"),
        ("Spoc_core.Vector.to_bigarray", "to_bigarray", "Vector.to_array"),
        ("Transfer.create_stream", "create_stream", "to_device"),
        ("Spoc_core.Profiling.enable ()", "Profiling", "Bench.time"),
        ("[%kernel fun v -> v.(0) <- Sarek_df64.one]", "Sarek_df64", "use float64"),
        ("[%kernel fun v -> v.(0) <- warp_active_mask ()]", "warp_active_mask", "warp_ballot true"),
        ("let%sarek_intrinsic f = 1", "%sarek_intrinsic", "plain function"),
        ('let%sarek_include _ = "absent.ml"', "absent.ml", "cannot read"),
        ('(Device.get_default ()).name <- ""', "name", "mutable"),
        ("let f (v : (float, int) Vector.t) = v", "takes 1 argument", "comes first"),
    ],
)
def test_what_is_left_out_is_refused_by_name(isarek, code, name, instead):
    result = isarek("--native", "-e", code)
    assert result.returncode == 1
    assert name in result.stderr.splitlines()[0]
    assert instead in result.stderr
