"""An interrupt returns from any compilation and any builtin, and the next cell works.

Each piece of work here would take far longer than PATIENCE, or can be seen to have stopped midway.
"""

import os
import signal
import time

import pytest

PATIENCE = 3  # seconds: the aim is 0.2, but a test may share its machine
FIB = """let[@sarek.inline 12] rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
let%kernel big (v : int32 vector) = let i = get_global_id 0 in v.(i) <- fib v.(i)
let v = Vector.init Int32 1024 (fun _ -> 7l)"""
SMALL = "let%kernel small (v : int32 vector) = v.(0) <- v.(0) + 1"


def interrupted(isarek, work, afterwards, prelude="()", device="native", delay=0.3, is_ready=None):
    """What the session answers to `afterwards`. It must also end promptly, whatever it has left running."""
    env = {"POCL_KERNEL_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true"}
    with isarek.start(f"--{device}", env=env) as process:
        process.stdin.write(f'{prelude};;\nlet () = print_endline "go";;\n{work};;\n')
        process.stdin.flush()
        while (line := process.stdout.readline()) != "go\n":
            assert line, process.stderr.read()
        time.sleep(delay)
        while is_ready and not is_ready():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        start = time.monotonic()
        assert process.stderr.readline().startswith("Interrupted")
        assert time.monotonic() - start < PATIENCE
        process.stdin.write(f"{afterwards};;\n")
        process.stdin.close()
        answers, errors = process.stdout.read(), process.stderr.read()
        assert process.wait(10) == 1 and "lost" not in errors and "rror" not in errors, errors
    return answers.splitlines()[-1]


TEXTS = {
    "a list": lambda: "let l = [" + "1;" * 12_000_000 + "]",
    "phrases": lambda: "let x = 1\n" * 4_000_000,
    "comments": lambda: "(*" + "ab (" * 15_000_000 + " *)",
    "names": lambda: "let " + " and ".join(f"x{i} = 0" for i in range(200_000)),
}


@pytest.mark.parametrize("text", TEXTS)
def test_a_huge_file_is_not_read_to_its_end(isarek, text):
    (isarek.folder / "huge.ml").write_text(TEXTS[text]() + "\nlet kept = 0")
    assert interrupted(isarek, '#use "huge.ml"', "kept", "let kept = 42") == "- : int = 42"


def test_a_huge_piped_cell_is_skipped(isarek):
    with isarek.start("--native") as process:
        process.stdin.write("let kept = 42;;\nlet kept = [" + "1;" * 12_000_000 + "];;\n")
        process.stdin.flush()
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        answers, errors = process.communicate("kept;;", timeout=120)
    assert errors.startswith("Interrupted") and answers.endswith("- : int = 42\n")


@pytest.mark.parametrize("delay", [0.05, 1])
def test_llvm_is_stopped_and_the_next_kernel_runs(isarek, delay):
    afterwards = f"{SMALL};; small ~threads:1 v; v.(0)"
    assert interrupted(isarek, "big ~threads:1024 v", afterwards, FIB, delay=delay) == "- : int32 = 8l"


@pytest.mark.parametrize("language", ["ptx", "asm"])
def test_kernel_source_is_stopped(isarek, language):
    afterwards = f'{SMALL};; Kernel.source "{language}" small <> ""'
    assert interrupted(isarek, f'Kernel.source "{language}" big', afterwards, FIB) == "- : bool = true"


@pytest.mark.parametrize("backend", ["cuda", "opencl", "vulkan"])
def test_a_drivers_compiler_is_left_behind(isarek, backend):
    """The device alone holds v, and the kernel that is being compiled is dropped and collected."""
    isarek.require(backend)
    prelude = f"{FIB}\n{SMALL};; small ~threads:1 v"
    afterwards = "let big = () and fib = ();; Gc.full_major (); v.(0)"
    assert interrupted(isarek, "big ~threads:1024 v", afterwards, prelude, backend) == "- : int32 = 8l"


def test_a_first_launch_that_the_driver_is_still_compiling_is_left_behind(isarek):
    """lavapipe makes machine code only at a launch. The host's elements stand meanwhile, and the kernel works later."""
    isarek.require("vulkan")
    work = "while true do big ~threads:1024 (Vector.copy v) done"
    afterwards = "Gc.full_major ();; big ~threads:1024 v; v.(1023)"
    assert interrupted(isarek, work, afterwards, FIB.replace("12", "6"), "vulkan", delay=0.5) == "- : int32 = 13l"


def test_foreign_code_is_left_to_its_compiler(isarek):
    isarek.require("opencl")
    macros = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(18))
    source = f"#define M0 v[0] = v[v[1] & 1] * 3;\n{macros}kernel void k(global int *v, int n) {{ M18 }}"
    work = f'Execute.run_source ~source:{{|{source}|}} ~lang:OpenCL_Source ~kernel_name:"k" ~grid:1 ~block:1 [Vec v]'
    prelude = "let v = Vector.of_list Int32 [5l; 0l];; Device.name (Device.get_default ())"
    assert interrupted(isarek, work, "v.(0)", prelude, "opencl") == "- : int32 = 5l"


HUGE_VECTOR = "let v = Vector.create UInt8 2_000_000_000"  # its zeros take no memory


@pytest.mark.parametrize(
    "work",
    [
        "v = v",
        "Display.plot v",
        "Display.histogram v",
        "Display.scatter v v",
        'Csv.save "v.csv" ["v", v]',
        'input_line (open_in "pipe")',
        'open_out "pipe"',
        'let reader = open_in "pipe" in output_string (open_out "pipe") (String.make 1_000_000 \'a\'); close_in reader',
    ],
)
def test_a_builtin_is_stopped(isarek, work):
    os.mkfifo(isarek.folder / "pipe")
    assert interrupted(isarek, work, "v.(5)", HUGE_VECTOR) == "- : int = 0"
    assert os.listdir(isarek.folder) == ["pipe"]


@pytest.mark.parametrize("save", ['Npy.save "v.npy" v', 'Npz.save ~compress:true "v.npy" ["v", Vec v]'])
def test_a_save_is_stopped_and_leaves_the_old_file(isarek, save):
    (isarek.folder / "v.npy").write_text("old")
    interrupted(isarek, save, "()", HUGE_VECTOR, delay=0, is_ready=lambda: any(isarek.folder.glob(".*")))
    assert {path.name: path.read_text() for path in isarek.folder.iterdir()} == {"v.npy": "old"}


@pytest.mark.parametrize(
    "work",
    [
        "Hashtbl.hash s",
        "String.escaped s",
        "s ^ s",
        "int_of_string s",
        "float_of_string s",
        "Array.make 20_000_000 s",
        "Random.full_init (Array.make 2_000_000 1)",
        'input_line (open_in "/dev/zero")',
        "Gc.full_major ()",
    ],
)
def test_values_are_whole_after_a_builtin_was_stopped_midway(isarek, work):
    prelude = "let s = String.make 80_000_000 '0' and l = List.init 1_000_000 float"
    afterwards = "List.fold_left (+.) 0. (List.map Fun.id l), String.length s"
    answer = interrupted(isarek, f"while true do try ignore ({work}) with _ -> () done", afterwards, prelude, delay=0.1)
    assert answer == "- : float * int = (499999500000., 80000000)"
