"""The session under strain, and its directives: whatever goes wrong, the bindings survive."""

import pytest


def answers(isarek, text):
    result = isarek("--native", input=text)
    return result.stdout, result.stderr


@pytest.mark.parametrize(
    "loop",
    [
        "while true do () done",
        "for _ = 0 to max_int do () done",
        "let rec spin () = spin () in spin ()",
        "let rec ping () = pong () and pong () = ping () in ping ()",
        "let rec a = 1 :: a and b = 1 :: b in ignore (a = b)",
        "while true do try while true do () done with _ -> () done",
        "let rec ring = 1 :: ring in ignore (List.length ring)",
        "Unix.sleepf infinity",
    ],
)
def test_an_interrupt_stops_any_loop(isarek, loop):
    result = isarek.interrupt("--native", prelude="let kept = 42", endless=loop, afterwards="kept;;")
    assert "Interrupted" in result.stderr
    assert result.stdout == "- : int = 42\n"


def test_an_exception_is_placed_in_the_users_code(isarek):
    errors = isarek.error("let first l =\n  List.hd l\nlet () = Fun.protect ~finally:ignore (fun () -> first [])")
    assert 'Failure "hd"' in errors
    assert "line 2" in errors


def test_a_function_outlives_its_cell_and_its_name(isarek):
    cells = 'let f x = if x then "kept" else failwith "old";;\nlet g = f;;\nlet f = 0;;\n'
    churn = "ignore (Array.init 1000 (fun _ -> Array.make 1000 0));;\n"
    out, errors = answers(isarek, cells + churn + "g true;;\ng false;;")
    assert out.endswith('- : string = "kept"\n')
    assert 'else failwith "old"' in errors


def test_let_rec_may_not_read_what_it_is_making(isarek):
    assert "before let rec has finished" in isarek.error("let rec l = 1 :: List.tl l")


def test_use_runs_a_file_in_the_session(isarek):
    (isarek.folder / "lib.ml").write_text("let twice x = 2 * x\n")
    (isarek.folder / "loop.ml").write_text('#use "loop.ml"\n')
    out, errors = answers(isarek, '#use "topfind";;\n#use "lib.ml";;\n#use "loop.ml";;\n#use "no.ml";;\ntwice 4;;')
    assert out == "val twice : int -> int = <fun>\n- : int = 8\n"
    assert "using itself" in errors
    assert "cannot read no.ml: No such file" in errors


@pytest.mark.parametrize(
    ("text", "fragments"),
    [
        ("#help;;", ["#devices", "#vectors", "#quit"]),
        ("#show List.length;;\n#show (+);;\n#show barrier;;", ["'a list -> int", "int -> int -> int", "barrier"]),
        ('#device "interpreter";;\nDevice.name (Device.get_default ());;', ['"CPU Interpreter (Sequential)"']),
        ("let grid = Vector.create Int32 (3, 4);;\n#vectors;;", ["3 x 4", "48", "host"]),
        ("#time 1 + 1;;", ["- : int = 2\nTime: "]),
        ("#time;;\n3;;", ["- : int = 3\nTime: "]),
        ('#require "sarek.ppx";;\n1;;\n#quit;;\nunbound;;', ["- : int = 1"]),
    ],
)
def test_directives(isarek, text, fragments):
    out, errors = answers(isarek, text)
    assert errors == ""
    assert [fragment for fragment in fragments if fragment not in out] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#vector;;", "vectors"),
        ("#use 3;;", '#use "FILE"'),
        ('#require "lwt";;', "no package lwt"),
        ("#show nowhere;;", "nothing is called nowhere"),
        ('#device "abacus";;', "abacus"),
    ],
)
def test_a_wrong_directive_says_why(isarek, text, cause):
    out, errors = answers(isarek, text)
    assert out == ""
    assert cause in errors
