"""A program's arguments, and the files that it brings in."""

import pytest

SHOW_ARGV = 'let () = print_string (String.concat "|" (Array.to_list Sys.argv))'


def write(isarek, files):
    for name, text in files.items():
        path = isarek.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def output(isarek, *arguments):
    result = isarek("--native", *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize(
    ("words", "argv"),
    [
        ("run a.ml", "a.ml"),
        ("run a.ml x -depth 3 --n -eps - --native -5", "a.ml|x|-depth|3|--n|-eps|-|-5"),
        ("run a.ml x --device=native -- --vulkan -d -- -h", "a.ml|x|--vulkan|-d|--|-h"),
        ("run -- a.ml --help", "a.ml|--help"),
    ],
)
def test_which_words_go_to_the_program(isarek, words, argv):
    write(isarek, {"a.ml": f"#!/usr/bin/env -S isarek run\n{SHOW_ARGV}"})
    assert output(isarek, *words.split()) == argv


def test_code_on_the_command_line_has_arguments_too(isarek):
    assert output(isarek, "-e", SHOW_ARGV, "--", "run", "-x") == "isarek|run|-x"


@pytest.mark.parametrize(
    ("word", "cause"), [("--vulcan", "unknown option '--vulcan'"), ("b", "unexpected argument 'b'")]
)
def test_a_program_that_reads_no_arguments_refuses_them_before_it_runs(isarek, word, cause):
    code = 'type t = A | Arg of int (* Sys.argv *) let argv = 1 let () = print_string "Arg.parse"; Quiet.f ()'
    write(isarek, {"a.ml": code, "quiet.ml": "let f () = ()", "other.ml": SHOW_ARGV})
    result = isarek("run", "a.ml", word)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


@pytest.mark.parametrize("code", ["open First", '#directory "lib";; #use "far.ml";;'])
def test_arguments_may_be_read_by_a_file_that_is_brought_in(isarek, code):
    files = {"a.ml": code, "first.ml": "include Second", "second.ml": SHOW_ARGV, "lib/far.ml": SHOW_ARGV}
    write(isarek, {f"app/{name}": text for name, text in files.items()})
    assert output(isarek, "run", "app/a.ml", "x") == "app/a.ml|x"


def test_arg_exits_with_the_usage(isarek):
    write(isarek, {"a.ml": 'let () = Arg.parse ["-n", Arg.Int print_int, "size"] ignore "a.ml [-n N]"'})
    assert output(isarek, "run", "a.ml", "-n", "4", "-n=2") == "42"
    assert output(isarek, "run", "a.ml", "-help").startswith("a.ml [-n N]\n  -n size\n")
    result = isarek("run", "a.ml", "-n", "four")
    assert result.returncode == 2 and result.stderr.startswith("a.ml: wrong argument 'four'; option '-n' expects")


def test_a_module_beside_the_program_runs_once_in_a_scope_of_its_own(isarek):
    main = """let min _ _ = 0
let () = print_string "main "; Sys.chdir "/"
let () = print_int Small.value
let () = Gc.full_major (); print_string (List.hd !Log.lines)"""
    small = "let value = min 3 4 let () = Log.lines := [String.make 2 '!']; print_string \"small \""
    log = '#require "unix";;\nlet lines : string list ref = ref [] let () = print_string "log "'
    write(isarek, {"app/main.ml": main, "app/small.ml": small, "app/Log.ml": log, "app/list.ml": "wrong"})
    assert output(isarek, "run", "app/main.ml") == "main log small 3!!"


def test_a_kernel_may_be_the_first_to_name_a_file(isarek):
    main = """let%kernel k (v : float32 vector) = v.(0) <- Shapes.area 3.0
let () = let v = Vector.create Float32 1 in k ~grid:1 ~block:1 v; print_float v.(0)"""
    write(isarek, {"main.ml": main, "shapes.ml": "let area side = side *. side"})
    assert output(isarek, "run", "main.ml") == "9."


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"b.ml": "let x = C.x", "c.ml": "let x = B.x"}, "b.ml -> c.ml -> b.ml"),
        ({"b.ml": "let x = Main.x"}, "main.ml -> b.ml -> main.ml"),
        ({"b.ml": '#mod_use "b.ml";;'}, "b.ml -> b.ml"),
        ({"b.ml": '\nlet x = 1 + "2"'}, "b.ml, line 2"),
        ({"b.ml": "let x = own"}, "unbound value own"),
        ({"b.ml": "let x = raise Exit"}, "Exit"),
        ({"b.ml": "let x = Vector.dot", "vector.ml": "let dot = 1"}, "hides your file"),
        ({"b.ml": '#mod_use "my-file.ml";;'}, "no module can be named after my-file.ml"),
        ({}, "a file b.ml would define it"),
    ],
)
def test_mistakes_in_files(isarek, files, cause):
    write(isarek, files)
    assert cause in isarek.error("let own = 1 let y = B.x")


def test_where_directives_look(isarek):
    main = '#directory "lib";; #use "one.ml";; #use "two.ml";; #mod_use "three.ml";; print_string Three.place'
    files = {"app/main.ml": main, "one.ml": 'print_string "working "', "app/one.ml": "wrong"}
    files |= {
        "app/two.ml": 'print_string "beside "',
        "app/lib/two.ml": "wrong",
        "app/lib/three.ml": 'let place = "lib"',
    }
    write(isarek, files)
    assert output(isarek, "run", "app/main.ml") == "working beside lib"


def test_a_session_loads_a_module_only_when_told_to(isarek):
    write(isarek, {"geom.ml": "let side = 2"})
    result = isarek("--native", input='Geom.side;;\n#mod_use "geom.ml";;\nGeom.side;;')
    assert "unbound module Geom" in result.stderr
    assert result.stdout == "module Geom : sig val side : int end\n- : int = 2\n"


def test_what_kernels_have_built_in_is_not_looked_for_in_a_file(isarek):
    write(isarek, {"math.ml": 'let () = print_string "loaded " let two = 2'})
    kernel = "let%kernel k (v : float32 vector) = v.(0) <- Math.Float32.sqrt 4.0"
    assert isarek.output(f'{kernel} let () = print_string "first "\nlet () = print_int Math.two') == "first loaded 2"


def test_a_shell_command_can_be_interrupted(isarek):
    result = isarek.interrupt(
        prelude="let kept = 1", endless='ignore (Sys.command "exec sleep 60")', afterwards="kept;;"
    )
    assert result.stdout == "- : int = 1\n" and "Interrupted" in result.stderr
