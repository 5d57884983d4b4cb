"""Views: random chains of them beside NumPy, what they compile, and their way into files, pictures and foreign code."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from drivers import mock_cuda
from dumps import run_dumped

COMPARE = Path(__file__).parent / "fuzz" / "compare_views.py"
# OpenCL and Vulkan drivers take far longer to compile a kernel.
STEPS = {"opencl": 80, "vulkan": 120}


def test_random_chains_agree_with_numpy(isarek, device):
    steps = STEPS.get(device, 250)
    command = [sys.executable, COMPARE, isarek.path, device, device, "native", "--steps", str(steps)]
    command += ["--seed", str(len(device))]
    result = subprocess.run(command, cwd=isarek.folder, capture_output=True, text=True, timeout=600)
    assert result.stdout == f"{steps} steps, 0 programs differ\n", result.stdout + result.stderr


def test_slices_that_differ_in_offset_or_length_share_a_program(isarek):
    dump = run_dumped(
        isarek,
        """
        let%kernel bump (v : int32 vector) = v.(global_idx_x) <- v.(global_idx_x) + 1
        let m = Vector.create Int32 (40, 50)
        let on v = bump ~threads:(Vector.length v) v
        let () =
          for k = 0 to 39 do on (Vector.slice m k (40 - k)); on (Vector.pick m k) done;
          for k = 0 to 39 do on (Vector.slice ~axis:1 m k (45 - k)) done;
          Printf.printf "%ld" m.(39, 44)""",
    )
    assert dump.stdout == "81"
    assert [title for title, _ in dump.sections].count("plan") == 2


def test_files_and_pictures_take_a_view_as_they_take_its_copy(isarek):
    np.save(isarek.folder / "cube.npy", cube := np.arange(60, dtype=np.uint8).reshape(3, 4, 5))
    isarek.output("""
        let cube = Npy.load UInt8 "cube.npy"
        let save name v =
          Npy.save (name ^ ".npy") v;
          Png.save (name ^ ".png") v;
          Png.save (name ^ "_painted.png") (Display.to_rgb (Vector.pick ~axis:2 v 1));
          Csv.save (name ^ ".csv") [("x", Vector.pick (Vector.pick v 2) 3)]
        let view = Vector.slice ~step:(-1) (Vector.transpose cube) 4 5
        let () = save "view" view; save "copy" (Vector.copy view)""")
    np.testing.assert_array_equal(np.load(isarek.folder / "view.npy"), cube.T[::-1])
    for ending in (".png", "_painted.png", ".csv"):
        assert (isarek.folder / f"view{ending}").read_bytes() == (isarek.folder / f"copy{ending}").read_bytes()


FOREIGN_ADD = {
    "opencl": (
        "OpenCL_Source",
        "add",
        "kernel void add(global int *to, global int *from) { to[get_global_id(0)] += from[get_global_id(0)]; }",
    ),
    "vulkan": (
        "GLSL_Source",
        "main",
        """#version 450
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer To { int to[]; };
        layout(binding = 1) buffer From { int from[]; };
        void main() { to[gl_GlobalInvocationID.x] += from[gl_GlobalInvocationID.x]; }""",
    ),
    "cuda": ("CUDA_Source", "add", "__global__ void add(int *to, int *from) { to[threadIdx.x] += from[threadIdx.x]; }"),
}


@pytest.mark.parametrize("backend", FOREIGN_ADD)
def test_foreign_kernels_take_views(isarek, backend):
    isarek.require(backend)
    language, name, source = FOREIGN_ADD[backend]
    output = isarek.output(
        f"""
        let add target source =
          Execute.run_source ~source:{{|{source}|}} ~lang:{language} ~kernel_name:"{name}" ~grid:1 ~block:4
            ~inject_lengths:false [Vec target; Vec source]
        let m = Vector.init Int32 (4, 4) Int32.of_int
        let show () = Vector.iter (Printf.printf "%ld ") m; print_newline ()
        let hundreds = Vector.broadcast (Vector.of_list Int32 [100l]) [4]
        let () =
          add (Vector.pick ~axis:1 m 1) hundreds; show ();
          add (Vector.pick m 2) (Vector.pick m 2); show ();
          add (Vector.pick m 0) (Vector.transpose (Vector.slice ~step:(-1) m 3 4)); show ();
          try add hundreds m with Kernel_error text -> print_string text""",
        backend,
    ).splitlines()
    assert output[:3] == [
        "0 101 2 3 4 105 6 7 8 109 10 11 12 113 14 15 ",
        "0 101 2 3 4 105 6 7 16 218 20 22 12 113 14 15 ",
        "12 117 6 3 4 105 6 7 16 218 20 22 12 113 14 15 ",
    ]
    assert "wrote argument 1, but that is a broadcast, of shape (4)" in output[3]


def test_cuda_stages_a_large_vector_both_ways(isarek):
    """The length is no multiple of a slot's, and the mock's `idle` leaves the device with the only current copy."""
    code = """
        let%kernel idle (v : int32 vector) = v.(0) <- 0
        let v = Vector.create Int32 5_000_003
        let () = Vector.assign (Vector.slice ~step:1000 v 2 5001) (Vector.init Int32 5001 Int32.of_int)
        let () = idle ~threads:1 v; Npy.save "back.npy" v"""
    isarek.output(code, "cuda", env=mock_cuda(isarek.folder))
    expected = np.zeros(5_000_003, np.int32)
    expected[2::1000] = np.arange(5001)
    np.testing.assert_array_equal(np.load(isarek.folder / "back.npy"), expected)


def test_the_interpreter_watches_only_the_slice_of_a_huge_vector(isarek):
    """All of it would take 32 GB of shadow."""
    code = """
        let%kernel shift (v : uint8 vector) = v.(global_idx_x) <- v.(global_idx_x + 1) + 1
        let () = shift ~threads:3 (Vector.slice (Vector.create UInt8 1_000_000_000) 900_000_000 4)"""
    assert "data race on v.(1)" in isarek.error(code, "interpreter")
