"""Past a limit of docs/limits.md, under a cap on the address space: a clear error, and the session goes on.

Nesting is in test_syntax.py, the size of kernels in test_kernel_limits.py, and huge sizes in test_host_library.py.
"""

import resource
import signal
import subprocess

import pytest

GIB = 1 << 30
KERNEL = "let%kernel k (v : int32 vector) = {}\nlet () = k ~threads:1 (Vector.create Int32 1)"
DOT = "(Vector.create UInt8 (1, 1))"


def run_capped(isarek, text, cap):
    def run(code):
        return subprocess.run(
            [isarek.path, "--native"],
            input=code,
            cwd=isarek.folder,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
            capture_output=True,
            text=True,
            timeout=300,
        )

    if "Sanitizer" in run("").stderr:
        pytest.skip("a sanitised build cannot start under an address cap")
    return run(text)


def assert_refused(isarek, cases, cap, first=""):
    """Runs the cases in one session, each of which must give its report."""
    cells = "".join(f'{code};;\nprerr_string "<end>";;\n' for code in cases)
    result = run_capped(isarek, f"let kept = 42;;\n{first}{cells}List.length (List.init 1000 Fun.id) + kept;;", cap)
    reports = result.stderr.split("<end>")
    for (code, expected), report in zip(cases.items(), reports, strict=False):
        assert expected in report[:2000] + report[-2000:], code
    assert result.stdout.endswith("- : int = 1042\n")


# The heap may take half the cap, so a smaller cap makes these quicker.
@pytest.mark.parametrize(
    ("code", "exception"),
    [
        ("let rec grow l = grow (0 :: l) in grow []", "Out_of_memory"),
        ('let rec double s = double (s ^ s) in double "ab"', "Out_of_memory"),
        ("let b = Buffer.create 1 in Buffer.add_char b 'a'; while true do Buffer.add_buffer b b done", "Out_of_memory"),
        ("Array.make_matrix (1 lsl 20) (1 lsl 20) 0", "Out_of_memory"),
        ("let rec dive n = 1 + dive n in dive 0", "Stack_overflow"),
        (f"let rec frame _ = Display.animate ~frames:1 frame; {DOT} in frame 0", "Stack_overflow"),
    ],
)
def test_endless_growth_is_an_exception(isarek, code, exception):
    assert_refused(isarek, {code: exception}, GIB)


def test_rebinding_frees_the_old_vector(isarek):
    result = run_capped(isarek, "let v = Vector.create Float32 50_000_000;;\nv.(49_999_999) <- 1.0;;\n" * 40, GIB)
    assert (result.returncode, result.stderr, result.stdout.count("val v")) == (0, "", 40)


def test_work_outside_the_heap_survives_when_vectors_have_filled_the_memory(isarek):
    """The collector has to note each link of such a chain, to come back for its number."""
    first = """
        type chain = End | Link of chain * int
        let chain = ref End and links = ref 0 and vectors = ref [] and spare = ref [Vector.create UInt8 100_000_000]
        let text = String.make 100_000_000 'a'
        let rec total sum = function End -> sum | Link (rest, n) -> total (sum + n) rest
        let () = try while true do vectors := Vector.create Int32 1_000_000 :: !vectors done with Failure _ -> ();;
    """
    cases = {
        'Printf.sprintf "%s%s" text text': "Out_of_memory",
        'input_line (open_in "/dev/zero")': "Out_of_memory",
        "let rec a = Link (a, 1) and b = Link (b, 1) in a = b": "Out_of_memory",
        "spare := []; while true do chain := Link (!chain, 1); incr links done": "Out_of_memory",
        'if !links > 4_200_000 && total 0 !chain = !links then prerr_string "whole"; chain := End': "whole",
    }
    assert_refused(isarek, cases, GIB, first)


def test_a_kernel_compiles_when_vectors_and_values_have_filled_the_memory(isarek):
    cells = [
        "let vectors = ref [] and strings = ref [] and numbers = ref [] and out = Vector.create Int32 1",
        "while true do vectors := Vector.create Int32 1_000_000 :: !vectors done",
        "while true do vectors := Vector.create Int32 10_000 :: !vectors done",
        "while true do strings := String.make 1000 'a' :: !strings done",
        "while true do numbers := 1 :: !numbers done",
        "numbers := []",
        "let%kernel k (v : int32 vector) = v.(0) <- 42",
        "k ~threads:1 out; out.(0);;",
    ]
    result = run_capped(isarek, ";;\n".join(cells), GIB)
    assert result.stderr.count("there is not enough memory for") == 2
    assert result.stderr.count("uncaught exception Out_of_memory") == 2
    assert result.stdout.endswith("- : int32 = 42l\n")


def test_huge_sizes_are_refused(isarek):
    doubled = "".join(f"type t{n + 1} = {{ a{n} : t{n}; b{n} : t{n} }} [@@sarek.type]\n" for n in range(40))
    cases = {
        "Vector.create Float32 (1 lsl 40)": "fewer than 2147483648",
        "Vector.create Float32 (1 lsl 20, 1 lsl 20)": "fewer than 2147483648",
        "Parallel.init Float32 (1 lsl 40) (fun _ -> 1.0)": "fewer than 2147483648",
        "Vector.create Float64 (1 lsl 30)": "not enough memory",
        "List.init 1000 (fun _ -> Vector.create Float32 (1 lsl 26))": "not enough memory",
        KERNEL.format("(create_array (1 lsl 30) Local).(v.(0)) <- v.(0)"): "at most 65536 bytes of private arrays",
        "k ~threads:(1 lsl 40) (Vector.create Int32 1)": "below 2147483648",
        "Display.image (Vector.create UInt8 (20000, 20000))": "the limit is 33554432",
        'Png.save "huge.png" (Vector.create UInt8 (20000, 20000, 3))': "the limit is 268435456",
        "type t0 = { a : int32 } [@@sarek.type]\n" + doubled: "16384",
    }
    assert_refused(isarek, cases, 4 * GIB)


def test_a_huge_string_is_never_copied_outside_the_heap(isarek):
    cases = {
        "open_in huge": "Sys_error",
        "Npy.shape huge": "Sys_error",
        "Png.save huge (Vector.create UInt8 (1, 1, 3))": "Sys_error",
        "float_of_string huge": "Out_of_memory",
        "failwith (Printexc.to_string (Failure huge))": 'Failure(\\"aaa',
        "Device.get_device_by_backend huge": "the limit is 4096",
        f"Display.image ~cmap:huge {DOT}": "Display.image",
        f"Display.plot ~title:huge {DOT}": "the limit is 4096",
        f"Display.lines [huge, {DOT}]": "the limit is 4096",
        f'Csv.save "huge.csv" [huge, {DOT}]': "the limit is 4096",
        'Display.rows ["a"] [[huge]]': "the limit of 33554432 bytes",
    }
    assert_refused(isarek, cases, 3 * GIB // 4, first="let huge = String.make 250_000_000 'a';;\n")


def test_a_list_without_an_end_is_refused(isarek):
    ring = "(let first = {} in let rec ring = first :: ring in ring)".format
    sizes = "~grid:(1, 1, 1) ~block:(1, 1, 1)"
    cases = {
        f"Display.rows {ring('{||}')} []": "the limit of 200000 cells",
        f"Display.rows [{{||}}] {ring('[{||}]')}": "the limit of 200000 cells",
        f"Display.lines {ring('{|a|}, ' + DOT)}": "the limit of 8 lines",
        f'Csv.save "ring.csv" {ring("{|a|}, " + DOT)}': "the limit of 16384 columns",
        f'Npy.save ~shape:{ring("1")} "ring.npy" {DOT}': "the limit of 64 axes",
        f"Execute.run k {sizes} {ring('Int 1')}": "at most 512 arguments",
    }
    assert_refused(isarek, cases, 4 * GIB, first=KERNEL.format("v.(0) <- 1") + ";;\n")


def test_lines_are_counted_in_a_long_file(isarek):
    assert "line 20001, column 9" in isarek.error("let x = 1\n" * 20000 + "let y = nowhere")


def test_an_endless_print_on_the_host_stops_at_an_interrupt(isarek):
    with isarek.start("--native") as process:
        process.stdin.write('let kept = 42;;\nwhile true do print_string "again and again\\n" done;;\nkept;;\n')
        process.stdin.close()
        assert len(process.stdout.read(1 << 20)) == 1 << 20
        process.send_signal(signal.SIGINT)
        assert process.stdout.read().endswith("again\n- : int = 42\n")
        assert "Interrupted" in process.stderr.read()


def test_a_kernel_that_prints_too_much_is_cut(isarek, device):
    result = isarek.run(
        'let%kernel k n = for i = 1 to n do Printf.printf "%d\\n" i done\nlet () = k ~threads:64 2000', device
    )
    assert "k printed too much" in result.stderr
    assert result.returncode == 0 and 0 < result.stdout.count("\n") < 64 * 2000
