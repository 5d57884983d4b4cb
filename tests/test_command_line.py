"""Commands, options, exit statuses and the REPL with piped input."""

import re
import signal
import subprocess

import pytest
from conftest import ROOT

WHICH_DEVICE = "print_string (Device.backend_name (Device.get_default ()))"
CPU_ONLY = {"SPOC_DISABLE_GPU": "1", "SPOC_DISABLE_OPENCL": "1", "SPOC_DISABLE_VULKAN": "1"}


def test_help_and_version(isarek):
    assert "isarek run FILE.ml" in isarek("--help").stdout
    assert re.fullmatch(r"isarek \d+\.\d+\.\d+\n", isarek("--version").stdout)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--fast", "unknown option '--fast'"),
        ("main.ml", "isarek run main.ml"),
        ("run", "needs a file"),
        ("devices b.ml", "unexpected argument 'b.ml'"),
        ("run absent.ml", "absent.ml: No such file"),
        ("run .", "Is a directory"),
        ("run /dev/zero", "too long"),
        ("-e", "needs a value"),
        ("-e 1 run a.ml", "-e takes the place"),
        ("--native --interpreter -e 1", "one device"),
        ("--benchmark", "needs a program"),
        ("--benchmark --native -e 1", "every device"),
        ("--json", "isarek devices"),
        ("kernel", "-f"),
        ("kernel -f absent.json", "absent.json"),
        ("install --user --prefix here", "one of"),
        ("lessons", "needs a folder"),
        ("lessons a b", "unexpected argument 'b'"),
        ("-d 99 -e 1", "99"),
        ("--metal -e 1", "Metal"),
    ],
)
def test_wrong_usage_exits_2_with_the_cause(isarek, arguments, cause):
    result = isarek(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(("ending", "status"), [("", 0), ("raise Not_found", 1), ("exit 7", 7)])
def test_a_program_does_not_echo_and_sets_the_status(isarek, ending, status):
    result = isarek("-e", f'let x = 1;; print_string "out";; {ending}')
    assert (result.returncode, result.stdout) == (status, "out")
    assert ("Not_found" in result.stderr) == (status == 1)
    assert "\x1b" not in result.stderr


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("", 0),
        ("raise Exit", 1),
        ("exit 7", 7),
        ("#quit", 0),
        ("let () = at_exit (fun () -> exit 5)", 5),
        ("let () = at_exit (fun () -> raise Exit)", 1),
    ],
)
def test_at_exit_calls_each_function_once_and_the_latest_first(isarek, ending, status):
    code = f'let () = List.iter (fun text -> at_exit (fun () -> print_string text)) ["c"; "b"; "a"];;\n{ending}'
    for result in (isarek("-e", code), isarek(input=code)):
        assert (result.returncode, result.stdout) == (status, "abc")
        assert ("Exit" in result.stderr) == (status == 1)


def test_ctrl_c_ends_a_program_with_130(isarek):
    with isarek.start("--native", "-e", 'print_endline "started"; while true do () done') as process:
        assert process.stdout.readline() == "started\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_full_disk_is_an_error(isarek):
    with open("/dev/full", "w") as full:
        result = subprocess.run([isarek.path, "-e", "print_int 1"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "standard output" in result.stderr


def test_piped_cells_are_answered_as_they_arrive(isarek):
    with isarek.start("--native") as process:
        for cell, answer in [
            ("let x =\n 20;;\n", "val x : int = 20\n"),
            ('x, ";;";;', '- : int * string = (20, ";;")\n'),
        ]:
            process.stdin.write(cell)
            process.stdin.flush()
            assert process.stdout.readline() == answer
        assert process.communicate("x + 1") == ("- : int = 21\n", "")
    assert process.returncode == 0


def test_piped_input_goes_on_after_an_error_and_exits_1(isarek):
    result = isarek(input="let x = 1;;\ny;;\nx;;\n#quit;;\nx;;\n")
    assert (result.returncode, result.stdout) == (1, "val x : int = 1\n- : int = 1\n")
    assert "line 1" in result.stderr


def test_an_endless_piped_cell_is_refused(isarek):
    with open("/dev/zero") as zeros:
        result = subprocess.run([isarek.path], stdin=zeros, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and "too long" in result.stderr


def test_a_piped_cell_reads_the_lines_after_it(isarek):
    assert isarek(input="read_line ();;\nhello\n1;;").stdout == '- : string = "hello"\n- : int = 1\n'


def test_piped_pictures_are_saved_without_overwriting(isarek):
    (isarek.folder / "isarek-1.png").write_text("mine")
    assert isarek.output("Display.image (Vector.create Float32 (2, 2))") == "isarek-2.png\n"
    assert (isarek.folder / "isarek-2.png").read_bytes().startswith(b"\x89PNG")
    assert (isarek.folder / "isarek-1.png").read_text() == "mine"


def test_the_device_lists_agree(isarek):
    devices = isarek.devices()
    lines = isarek("devices").stdout
    assert lines.splitlines() == [f"[{device['id']}] {device['name']} ({device['framework']})" for device in devices]
    assert [device["framework"] for device in devices[-2:]] == ["Native", "Interpreter"]
    assert sum(device["default"] for device in devices) == 1
    assert subprocess.check_output([isarek.path.with_name("sarek-device-info")], text=True) == lines
    assert "SPOC_DISABLE_CUDA" in isarek("devices", "--verbose", env={"SPOC_DISABLE_CUDA": "1"}).stdout


@pytest.mark.parametrize(
    ("options", "variable", "chosen"),
    [
        ([], "", "Native"),
        (["--interpreter"], "", "Interpreter"),
        (["-d", "1"], "", "Interpreter"),
        ([], "sequential", "Interpreter"),
        (["--native"], "1", "Native"),
    ],
)
def test_choosing_a_device(isarek, options, variable, chosen):
    assert isarek(*options, "-e", WHICH_DEVICE, env=CPU_ONLY | {"ISAREK_DEVICE": variable}).stdout == chosen


def test_benchmark_runs_on_every_device_and_ends_with_a_table(isarek):
    result = isarek("--benchmark", "-e", WHICH_DEVICE, env=CPU_ONLY)
    row = r"\[\d\] CPU .* ms +[\d.]+x\n"
    assert re.fullmatch(rf"Native\nInterpreter\n\nDevice +Time +Relative\n{row}{row}", result.stdout), result.stderr


@pytest.mark.parametrize(
    ("options", "variable", "data_folder"),
    [
        ([], "HOME", "place/.local/share/jupyter"),
        (["--user"], "JUPYTER_DATA_DIR", "place"),
        (["--sys-prefix"], "VIRTUAL_ENV", "place/share/jupyter"),
        (["--prefix", "a b"], "HOME", "a b/share/jupyter"),
    ],
)
def test_install_places(isarek, options, variable, data_folder):
    environment = {"JUPYTER_DATA_DIR": "", "XDG_DATA_HOME": "", variable: str(isarek.folder / "place")}
    assert isarek("install", *options, env=environment).returncode == 0
    assert (isarek.folder / data_folder / "kernels/isarek/kernel.json").exists()


def test_install_says_why_it_cannot(isarek):
    (isarek.folder / "file").touch()
    result = isarek("install", "--prefix", "file")
    assert result.returncode == 1 and "Not a directory" in result.stderr


def notebooks_in(folder):
    paths = [path for path in folder.rglob("*.ipynb") if path.is_file() and ".ipynb_checkpoints" not in path.parts]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def test_lessons_copies_every_notebook_and_keeps_what_a_student_has(isarek):
    folder, originals = isarek.folder / "new" / "course", notebooks_in(ROOT / "notebooks")
    assert isarek("lessons", folder).stdout == f"Copied {len(originals)} of {len(originals)} notebooks into {folder}\n"
    assert notebooks_in(folder) == originals

    changed, removed = sorted(originals)[:2]
    (folder / changed).write_bytes(b"my work")
    (folder / removed).unlink()
    result = isarek("lessons", folder)
    assert result.returncode == 0 and "Copied 1 of" in result.stdout and "left as they are" in result.stdout
    assert notebooks_in(folder) == originals | {changed: b"my work"}


def test_lessons_leaves_no_part_of_a_notebook_that_it_could_not_write(isarek):
    command = ["sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$0" lessons here', isarek.path]
    result = subprocess.run(command, cwd=isarek.folder, capture_output=True, text=True)
    assert result.returncode == 1 and "cannot write here/" in result.stderr
    assert notebooks_in(isarek.folder / "here") == {}
