"""The REPL at a terminal: keys go in through a pty, and an emulator shows what a user would see."""

import base64
import re
import time

import pexpect
import pyte
import pytest

UP, LEFT, HOME, CTRL_C, CTRL_D, ALT_ENTER = "\x1b[A", "\x1b[D", "\x01", "\x03", "\x04", "\x1b\r"
PICTURE = "Display.image (Vector.reshape (Vector.init Float32 64 float_of_int) [8; 8]);;\r"


class Terminal:
    def __init__(self, isarek, **variables):
        self.screen = pyte.Screen(80, 50)
        self.stream = pyte.Stream(self.screen)
        self.received = ""
        environment = {"HOME": str(isarek.folder), "TERM": "xterm"} | variables
        self.process = pexpect.spawn(
            str(isarek.path), ["--native"], cwd=isarek.folder, env=environment, encoding="utf-8", dimensions=(50, 80)
        )
        self.see(r"\n#$")

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def see(self, pattern):
        deadline = time.monotonic() + 60
        while not re.search(pattern, self.text, re.DOTALL):
            assert time.monotonic() < deadline, f"{pattern!r} is not in\n{self.text}"
            if self.process.expect([r"(?s).+", pexpect.TIMEOUT], timeout=1) == 0:
                self.received += self.process.after
                self.stream.feed(self.process.after)

    def type(self, keys, until):
        self.process.send(keys)
        self.see(until)

    def answer(self, keys, answer):
        """Types, and waits for that answer and the next prompt."""
        self.type(keys, re.escape(answer) + r"\n#$")

    def leave(self, keys=CTRL_D):
        self.process.send(keys)
        self.process.expect(pexpect.EOF)
        return self.process.wait()


@pytest.fixture
def terminal(isarek):
    terminal = Terminal(isarek)
    yield terminal
    terminal.process.close(force=True)


def test_a_whole_line_runs_and_can_be_edited(terminal):
    terminal.answer(f'x = "é"{LEFT}a{HOME}let \r', 'val x : string = "éa"')
    terminal.answer('print_string "no newline"\r', "no newline\n- : unit = ()")
    assert terminal.leave() == 0


def test_several_lines_end_with_semicolons_or_an_empty_line(terminal):
    terminal.answer("let f = function\r| 0 -> 10\r| _ -> 20;;\r", "  | _ -> 20;;\nval f : int -> int = <fun>")
    terminal.answer(f"f 0{ALT_ENTER}+ f 1\r\r", "- : int = 30")


def test_a_recalled_cell_is_edited_line_by_line(terminal):
    terminal.answer("(1,\r2);;\r", "- : int * int = (1, 2)")
    terminal.answer(f"{UP}{UP}{HOME}0, \r", "# 0, (1,\n  2);;\n- : int * (int * int) = (0, (1, 2))")


def test_pasted_text_is_one_cell(terminal):
    terminal.answer("\x1b[200~let n = 1\r\r\t+ 2\rlet m = n;;\x1b[201~\r", "val n : int = 3\nval m : int = 3")


def test_history_outlives_the_process(isarek, terminal):
    terminal.answer("[1;\r2];;\r", "- : int list = [1; 2]")
    assert terminal.leave("exit 4\r") == 4
    later = Terminal(isarek)
    later.answer(f"{UP}{UP}\r", "- : int list = [1; 2]")
    assert later.leave("#quit\r") == 0


def test_two_repls_both_keep_their_lines_and_those_from_before(isarek):
    (isarek.folder / ".isarek_history").write_text("_HiStOrY_V2_\n(1,\\012\\040\\0402);;\n")
    first, second = Terminal(isarek), Terminal(isarek)
    for number, terminal in enumerate([first, second, first], 10):
        terminal.answer(f"{number}\r", f"- : int = {number}")
    assert first.leave() == second.leave() == 0
    later = Terminal(isarek)
    later.answer(f"{UP * 4}\r", "- : int * int = (1, 2)")
    assert later.leave() == 0
    assert (isarek.folder / ".isarek_history").read_text().splitlines()[2:5] == ["10", "11", "12"]


def test_a_long_history_is_cut_to_its_last_cells(isarek):
    path = isarek.folder / ".isarek_history"
    path.write_text("_HiStOrY_V2_\n" + "".join(f"{n}\n" for n in range(2500)))
    terminal = Terminal(isarek)
    terminal.answer("2500\r", "- : int = 2500")
    assert terminal.leave() == 0
    assert path.read_text().split() == ["_HiStOrY_V2_", *map(str, range(1500, 2501))]


def test_tab_completes_or_lists(terminal):
    terminal.answer("let velocity_x, velocity_y = 1, 2\r", "val velocity_y : int = 2")
    terminal.type("List.leng\t [vel\t", r"# List.length \[velocity_$")
    terminal.type("\t", r"\nvelocity_x +\w+\nvelocity_y +\w+\n# List.length \[velocity_$")
    terminal.answer("y]\r", "- : int = 1")


def test_ctrl_c_stops_a_cell_or_drops_a_line_and_keeps_the_bindings(terminal):
    terminal.answer("let kept = 5\r", "val kept : int = 5")
    terminal.type('print_endline "started"; while true do () done\r', r"\nstarted$")
    terminal.type(CTRL_C, r"Interrupted.*\n#$")
    terminal.type("let kept = (\r6", r"\n  6$")
    terminal.type(CTRL_C, r"\n  6\S*\n#$")
    terminal.answer("kept\r", "- : int = 5")


def test_a_cell_reads_a_line(terminal):
    terminal.type('print_string "n? "; read_int () + 1\r', r"\nn\?$")
    terminal.answer("41\r", "n? 41\n- : int = 42")


@pytest.mark.parametrize(("variables", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_errors_are_coloured_unless_that_is_turned_off(isarek, variables, is_coloured):
    terminal = Terminal(isarek, **variables)
    terminal.type("1 + unknown\r", r"\^\^\^.*\n#$")
    assert bool(re.search(r"\x1b\[[\d;]*m", terminal.received)) == is_coloured
    assert terminal.leave() == 0


def test_a_picture_is_drawn_with_half_blocks(terminal):
    terminal.type(PICTURE, r"(\n▀{24}){12}\n.*#$")
    dots = [cell for row in range(50) for cell in terminal.screen.buffer[row].values() if cell.data == "▀"]
    assert len({dot.fg for dot in dots} | {dot.bg for dot in dots}) == 64


@pytest.mark.parametrize(
    ("variables", "sequence"),
    [
        ({"LC_TERMINAL": "iTerm2"}, r"\x1b\]1337;File=inline=1;[^:]*:([^\a]*)\a"),
        ({"TERM": "xterm-kitty"}, r"\x1b_Ga=T,f=100,[^;]*;([^\x1b]*)\x1b\\"),
    ],
    ids=["iterm", "kitty"],
)
def test_a_terminal_with_graphics_gets_the_png(isarek, variables, sequence):
    terminal = Terminal(isarek, **variables)
    terminal.type(PICTURE, r"- : unit = \(\)\n#$")
    assert base64.b64decode(re.search(sequence, terminal.received)[1]).startswith(b"\x89PNG")
    assert terminal.leave() == 0
