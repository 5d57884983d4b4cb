"""Under each of the system's limits: the right answer or an error, the bindings kept, and no file left behind."""

import os
import signal
import subprocess

import pytest

MIB = 1 << 20
KEPT = "- : int = 42\n"
FIB = """let[@sarek.inline {}] rec fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
let%kernel k (v : int32 vector) = let i = get_global_id 0 in v.(i) <- fib v.(i)
let v = Vector.init Int32 1024 (fun _ -> 7l);;
k ~threads:1024 v; v.(1023)""".format
SAVES = ['Npy.save "old" v', 'Csv.save "old" ["v", v]', 'Png.save "old" (Vector.reshape v [200; 200; 3])']
SAVES += ['Npz.save "old" ["v", Vec v]', 'Image.save "old.jpg" (Vector.reshape v [200; 200; 3])']
NOISE = "let v = Vector.init UInt8 120_000 (fun _ -> Random.int 256)"


def under(isarek, limit, *cells, device="native", wrapper=()):
    """Runs the cells in one session, which must outlive them."""
    result = subprocess.run(
        [*wrapper, "prlimit", limit, isarek.path, f"--{device}"],
        input="".join(f"{cell};;\n" for cell in ("let kept = 42", *cells, "kept")),
        cwd=isarek.folder,
        capture_output=True,
        text=True,
        timeout=300,
    )
    if "Sanitizer" in result.stderr and not result.stdout:
        pytest.skip("a sanitised build cannot start under this limit")
    assert result.returncode in (0, 1) and result.stdout.endswith(KEPT), result.stderr
    return result


def test_a_kernel_for_which_llvm_lacks_memory_runs_unoptimised(isarek):
    assert "- : int32 = 13l" in under(isarek, f"--data={400 * MIB}", FIB(11)).stdout


@pytest.mark.parametrize("backend", ["native", "opencl", "vulkan"])
def test_a_kernel_that_cannot_be_compiled_in_what_is_left_is_refused(isarek, backend):
    isarek.require(backend)
    small = "let%kernel s (v : int32 vector) = v.(0) <- 1;; s ~threads:1 (Vector.create Int32 1)"
    fill = "let all = ref [];; try while true do all := Vector.create UInt8 8_000_000 :: !all done with Failure _ -> ()"
    result = under(isarek, f"--as={8192 * MIB}", small, fill, FIB(12), device=backend)
    assert "not enough memory to compile" in result.stderr


@pytest.mark.parametrize("limit", ["--as", "--data"])
def test_huge_texts_and_endless_values_are_refused(isarek, limit):
    texts = {
        "list": "let l = [" + "1;" * 12_000_000 + "]",
        "array": "let a = [|" + "(1, 2.5);" * 300_000 + "|]",
        "phrases": "let x = 1\n" * 1_000_000,
        "brackets": "(" * 20_000_000,
    }
    for name, text in texts.items():
        (isarek.folder / name).write_text(text)
    cells = [f'#use "{name}"' for name in texts] + [texts["list"], "let rec grow l = grow (0 :: l) in grow []"]
    result = under(isarek, f"{limit}={500 * MIB}", *cells)
    assert result.stderr.count("Out_of_memory:") == len(cells)


def test_an_endless_line_on_the_standard_input_is_refused(isarek):
    with open("/dev/zero") as zeros:
        command = ["prlimit", f"--data={300 * MIB}", isarek.path, "-e", "read_line ()"]
        result = subprocess.run(command, stdin=zeros, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and "Cannot allocate memory" in result.stderr


def test_a_file_past_the_size_limit_is_an_error_and_the_old_one_stays(isarek):
    (isarek.folder / "old").write_text("old")
    write = "Out_channel.with_open_bin \"new\" (fun out -> output_string out (String.make 100_000 'a'))"
    result = under(isarek, "--fsize=50000", NOISE, *SAVES, write)
    assert result.stderr.count("File too large") == len(SAVES) + 1
    assert sorted(os.listdir(isarek.folder)) == ["new", "old"] and (isarek.folder / "old").read_text() == "old"


@pytest.mark.parametrize("limit", ["--fsize=40000", "--nofile=8"])
def test_a_driver_that_gives_up_on_the_process_costs_only_its_device(isarek, monkeypatch, limit):
    """PoCL calls exit under the first, and abort, from a thread of its own, under the second."""
    isarek.require("opencl")
    monkeypatch.setenv("POCL_CACHE_DIR", str(isarek.folder))
    launch = "let v = Vector.of_list Int32 [1l];; let%kernel k (v : int32 vector) = v.(0) <- 7;; k ~threads:1 v"
    result = under(isarek, limit, launch, launch, '#device "native"', "k ~threads:1 v; v.(0)", device="opencl")
    assert "- : int32 = 7l" in result.stdout
    assert result.stderr.count("Kernel_error") in (0, 2)


def test_a_save_to_a_full_disk_is_an_error_and_leaves_nothing(isarek):
    script = 'mount -t tmpfs -o size=64k none . && cd "$PWD" && "$@"; status=$?; ls -A >&2; exit $status'
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    if subprocess.run([*wrapper, "true"], cwd=isarek.folder, capture_output=True).returncode != 0:
        pytest.skip("this user cannot make a mount namespace")
    errors = under(isarek, "--core=0", NOISE, *SAVES, wrapper=wrapper).stderr
    assert errors.count("No space left") == len(SAVES) and errors.endswith("^\n")


def test_channels_that_nothing_reaches_give_their_descriptors_back(isarek):
    hoard = 'let open_ones = List.init 100 (fun _ -> open_in "/dev/null")'
    cells = ['for _ = 1 to 1000 do ignore (open_in "/dev/null") done', hoard, 'Npy.save "v" (Vector.create Int32 1)']
    result = under(isarek, "--nofile=32", *cells, FIB(8))
    assert result.stderr.count("Too many open files") == 1 and "- : int32 = 13l" in result.stdout


def test_with_no_thread_or_process_to_be_had_a_kernel_still_runs(isarek):
    """The limit does not bind root."""
    wrapper = ["setpriv", "--ruid=65534", "--bounding-set=-sys_admin,-sys_resource"] if os.geteuid() == 0 else []
    assert "- : int32 = 13l" in under(isarek, "--nproc=1", FIB(8), wrapper=wrapper).stdout


def test_a_small_stack_changes_no_limit(isarek):
    nested = "(" * 900 + "1" + " + 1)" * 900
    frames = "let rec frame _ = Display.animate ~frames:1 frame; Vector.create UInt8 (1, 1) in frame 0"
    result = under(isarek, f"--stack={128 << 10}", nested, frames, FIB(8))
    assert "- : int = 901" in result.stdout and "- : int32 = 13l" in result.stdout
    assert "Stack_overflow" in result.stderr


def test_a_closed_pipe_is_an_exception(isarek):
    os.mkfifo(isarek.folder / "pipe")
    cell = 'let r = open_in "pipe" in let w = open_out "pipe" in close_in r; output_string w "x"; flush w'
    assert "Broken pipe" in isarek.refusal(cell)


def test_when_its_output_is_closed_a_program_ends_and_a_session_goes_on(isarek):
    endless = 'while true do print_endline "y" done'
    with isarek.start("-e", endless) as program:
        program.stdout.close()
        assert (program.wait(60), program.stderr.read()) == (-signal.SIGPIPE, "")
    with isarek.start("--native") as session:
        session.stdout.close()
        session.stdin.write(f"let kept = 42;;\n{endless};;\nprerr_int (kept + 1);;\n")
        session.stdin.close()
        errors = session.stderr.read()
    assert 'Sys_error "Broken pipe"' in errors and "43" in errors


def test_a_save_through_a_dangling_link_makes_its_target(isarek):
    (isarek.folder / "data").mkdir()
    (isarek.folder / "data" / "latest").symlink_to("run.npy")
    (isarek.folder / "link.npy").symlink_to("data/latest")
    (isarek.folder / "lost.npy").symlink_to("nowhere/run.npy")
    save = 'Npy.save "{}" (Vector.of_list Int32 [7l])'.format
    assert isarek.output(save("link.npy") + '; print_int (List.hd (Npy.shape "data/run.npy"))') == "1"
    assert "No such file" in isarek.error(save("lost.npy"))
    assert all((isarek.folder / name).is_symlink() for name in ("link.npy", "data/latest", "lost.npy"))


BASE = "module type S = sig type t val x : t end;; module F0 (X : S) = struct type t = K of X.t let x = K X.x end"
ONE = "struct type t = int let x = 1 end"
MULTIPLYING = {
    "applications": [
        BASE,
        *(f"module F{n + 1} (X : S) : S = F{n} (F{n} (X))" for n in range(40)),
        f"module R = F40 ({ONE})",
    ],
    "results": [
        BASE,
        " ".join(f"module F{n + 1} (X : S) = struct module A = F{n} (X) module B = F{n} (X) end" for n in range(40)),
    ],
    "signatures": [
        "module type S0 = sig type t end "
        + " ".join(f"module type S{n + 1} = sig module A : S{n} module B : S{n} end" for n in range(40))
    ],
}


@pytest.mark.parametrize("shape", MULTIPLYING)
def test_modules_that_multiply_stop_at_their_limit(isarek, shape):
    assert "limit of 128 MiB" in under(isarek, f"--as={4096 * MIB}", *MULTIPLYING[shape]).stderr
