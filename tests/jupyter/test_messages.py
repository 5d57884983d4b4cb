"""Requests and their answers, through jupyter_client. The tests share one kernel, as cells do."""

import base64
import json
import re

import pytest
from clients import ENDLESS_KERNEL, TIMEOUT, Kernel, parent_of


@pytest.fixture(scope="module")
def kernel(_kernelspec):
    with Kernel() as kernel:
        yield kernel


@pytest.mark.parametrize(
    ("channel", "kind", "content"),
    [
        ("shell", "kernel_info_request", {}),
        ("control", "kernel_info_request", {}),
        ("control", "interrupt_request", {}),
        ("shell", "complete_request", {"code": "Li", "cursor_pos": 2}),
        ("shell", "inspect_request", {"code": "fst", "cursor_pos": 1, "detail_level": 0}),
        ("shell", "is_complete_request", {"code": "1"}),
        ("shell", "history_request", {"hist_access_type": "tail", "n": 1}),
        ("shell", "comm_info_request", {}),
    ],
)
def test_busy_and_idle_surround_every_request(kernel, channel, kind, content):
    assert kernel.request(kind, content, channel).kinds == ["busy", "idle"]


def test_kernel_info_has_every_field(kernel):
    info = kernel.request("kernel_info_request").reply
    assert info.keys() >= {"implementation", "implementation_version", "banner"}
    assert (info["status"], info["protocol_version"], info["debugger"]) == ("ok", "5.5", False)
    assert info["help_links"] == info["supported_features"] == []
    assert info["language_info"].keys() >= {"name", "version", "mimetype", "file_extension", "pygments_lexer"}
    assert isinstance(info["language_info"]["codemirror_mode"], str)


def test_headers_are_whole_and_dated_in_utc(kernel):
    request = kernel.send("kernel_info_request", {})
    socket = kernel.channel("shell").socket
    assert socket.poll(TIMEOUT * 1000)
    header = json.loads(socket.recv_multipart()[2])
    assert header.keys() == {"msg_id", "session", "username", "msg_type", "version", "date"}
    assert header["version"] == "5.5"
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", header["date"])
    assert {message["header"]["session"] for message in kernel.await_idle(request)} == {header["session"]}


def test_a_cell_answers_in_the_order_of_its_phrases(kernel):
    cell = kernel.execute('let a = 1;; let b = 2;; print_string "between";; a + b')
    assert cell.kinds == ["busy", "execute_input", "display_data", "stream", "execute_result", "idle"]
    assert (cell.shown, cell.result) == (["val a : int = 1\nval b : int = 2"], "- : int = 3")


@pytest.mark.parametrize(
    ("code", "shown", "results"),
    [
        ("1;; 2;; 3", ["- : int = 1\n- : int = 2"], ["- : int = 3"]),
        ("let a = 1 let b = 2", ["val a : int = 1"], ["val b : int = 2"]),
        ("let a = 1 let () = ()", ["val a : int = 1"], []),
        ("1;; ()", ["- : int = 1"], []),
        ("let a = 1;; assert (a = 2)", ["val a : int = 1"], []),
        ("1;; 2 + true", ["- : int = 1"], []),
        ("Vector.create Int32 1;; raise Exit", ["- : int32 vector = <int32 vector of 1: 0>"], []),
        ("#time 1;;", [], ["- : int = 1"]),
        ('#use "USED";;', ["val used : int = 1"], ["- : int = 2"]),
        ('#use "USED";; raise Exit', ["val used : int = 1\n- : int = 2"], []),
    ],
)
def test_only_the_final_value_of_a_cell_that_succeeds_is_its_result(kernel, tmp_path, code, shown, results):
    (tmp_path / "used.ml").write_text("let used = 1;; used + 1")
    cell = kernel.execute(code.replace("USED", str(tmp_path / "used.ml")))
    assert cell.shown == shown
    assert [result["data"]["text/plain"] for result in cell.contents("execute_result")] == results


def test_a_failure_is_published_and_replied_with_its_whole_message(kernel):
    cell = kernel.execute('let fine = 1;;\nlet wrong = fine + "two"')
    (error,) = cell.contents("error")
    assert cell.reply["status"] == "error"
    assert cell.reply.items() >= error.items()
    traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error["traceback"]))
    assert "line 2" in traceback and 'let wrong = fine + "two"' in traceback
    assert error["evalue"].splitlines()[0] in traceback
    assert kernel.execute("fine").result == "- : int = 1"


def test_the_count_moves_only_when_history_is_stored(kernel):
    count = kernel.execute("()").reply["execution_count"]
    assert kernel.execute("()", store_history=False).reply["execution_count"] == count
    assert kernel.execute("()", silent=True).reply["execution_count"] == count
    assert kernel.execute("raise Exit").reply["execution_count"] == count + 1


def test_a_silent_cell_runs_and_publishes_nothing(kernel):
    assert kernel.execute('let quiet = print_string "hush"; 5', silent=True).kinds == ["busy", "idle"]
    answers = kernel.execute("", user_expressions={"good": "quiet", "bad": "loud"}).reply["user_expressions"]
    assert answers["good"]["data"] == {"text/plain": "- : int = 5"}
    assert answers["bad"]["status"] == "error"


def queue_behind_a_failure(kernel, cells, **options):
    """The answers to a cell that fails once the others have been sent, and to those."""
    requests = [kernel.begin("ignore (read_line ()); raise Exit", allow_stdin=True, **options)]
    requests += map(kernel.begin, cells)
    kernel.client.get_stdin_msg(timeout=TIMEOUT)
    kernel.client.input("")
    return map(kernel.finish, requests)


def test_cells_queued_behind_a_failure_are_aborted_and_later_ones_run(kernel):
    kernel.execute("let data = ref 1")
    failed, *skipped = queue_behind_a_failure(kernel, ["data := 2", "data := 3"])
    assert failed.reply["status"] == "error"
    assert [(cell.reply, cell.kinds) for cell in skipped] == [({"status": "aborted"}, ["busy", "idle"])] * 2
    assert kernel.execute("!data").result == "- : int = 1"


def test_stop_on_error_can_be_turned_off(kernel):
    cells = queue_behind_a_failure(kernel, ["1"], stop_on_error=False)
    assert [cell.reply["status"] for cell in cells] == ["error", "ok"]


def test_rich_outputs_have_metadata_and_a_text_form(kernel):
    cell = kernel.execute("let v = Vector.create Float32 (2, 3);; Display.image v;; Display.plot v;; v")
    outputs = cell.contents("display_data") + cell.contents("execute_result")
    assert all(output["metadata"] == {} and output["data"]["text/plain"] for output in outputs)
    forms = {form: body for output in outputs for form, body in output["data"].items()}
    assert forms.keys() >= {"text/html", "image/svg+xml"}
    assert base64.b64decode(forms["image/png"]).startswith(b"\x89PNG")


def test_cursors_count_code_points_and_are_clamped(kernel):
    code = '"é😀" ^ string_of_in'
    for cursor in (len(code), 10**6):
        reply = kernel.request("complete_request", {"code": code, "cursor_pos": cursor}).reply
        assert (reply["matches"], reply["cursor_start"], reply["cursor_end"]) == (["string_of_int"], 7, len(code))
    assert kernel.request("complete_request", {"code": code, "cursor_pos": -3}).reply["cursor_end"] == 0
    reply = kernel.request("inspect_request", {"code": '"😀😀😀😀", succ, fst', "cursor_pos": 10}).reply
    assert "int -> int" in reply["data"]["text/plain"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (r'print_string "a\xffb\000c"', "a\ufffdb\0c"),
        (r'print_string "\xe2\x82"; flush stdout; Unix.sleepf 0.3; print_string "\xac"', "€"),
        (r'print_string "cut\xe2\x82"', "cut\ufffd"),
    ],
    ids=["invalid", "cut by a flush", "cut by the end"],
)
def test_any_bytes_become_text(kernel, code, text):
    assert kernel.execute(code).stdout == text


def test_many_lines_arrive_whole_in_few_messages(kernel):
    cell = kernel.execute("for i = 1 to 20000 do print_endline (string_of_int i) done")
    assert cell.stdout == "".join(f"{i}\n" for i in range(1, 20001))
    assert len(cell.contents("stream")) < 500


def test_control_and_heartbeat_are_served_while_a_cell_runs(kernel):
    request = kernel.begin('print_string "unflushed"; while true do () done')
    kernel.await_print(request)
    assert kernel.request("kernel_info_request", channel="control").reply["status"] == "ok"
    with kernel.manager.connect_hb() as heartbeat:
        heartbeat.send(b"\0ping")
        assert heartbeat.poll(TIMEOUT * 1000) and heartbeat.recv() == b"\0ping"
    kernel.manager.interrupt_kernel()
    assert kernel.finish(request).kinds == ["busy", "execute_input", "stream", "error", "idle"]


def interrupt(kernel, how):
    if how == "signal":
        kernel.manager.interrupt_kernel()
    else:
        assert kernel.request("interrupt_request", channel="control").reply == {"status": "ok"}


@pytest.mark.parametrize("how", ["signal", "message"])
@pytest.mark.parametrize(
    "code",
    [
        'print_endline "started"; while true do () done',
        'while true do print_endline "again" done',
        'print_endline "started"; Unix.sleepf 1000.',
        'print_endline "started"; read_line ()',
        ENDLESS_KERNEL,
    ],
    ids=["loop", "printing", "sleep", "read", "kernel"],
)
def test_an_interrupt_stops_the_cell_and_keeps_the_bindings(kernel, code, how):
    kernel.execute("let kept = Vector.of_list Int32 [7l]")
    request = kernel.begin(code, allow_stdin=True)
    kernel.await_print(request)
    if "read_line" in code:
        kernel.client.get_stdin_msg(timeout=TIMEOUT)
    interrupt(kernel, how)
    reply = kernel.finish(request).reply
    assert reply["status"] == "error" and "interrupt" in reply["ename"].lower()
    assert kernel.execute("kept.(0)").result == "- : int32 = 7l"


@pytest.mark.parametrize("stop_on_error", [True, False])
@pytest.mark.parametrize("how", ["signal", "message"])
def test_an_interrupt_stops_the_queue_wherever_it_falls(kernel, how, stop_on_error):
    """These cells are too short to poll, so it falls in a cell that ends all the same, or between two."""
    gate = kernel.begin("let ran = ref 0 and _ = read_line ()", allow_stdin=True)
    requests = [kernel.begin('incr ran; print_string "x"', stop_on_error=stop_on_error) for _ in range(200)]
    requests.append(kernel.begin("Unix.sleepf 30."))  # in case they have all run before the interrupt comes
    requests.append(kernel.begin("ran := -1"))
    # Only cells that have arrived are in the queue, so none runs until they have had time to.
    kernel.client.get_stdin_msg(timeout=TIMEOUT)
    for _ in range(20):
        kernel.request("kernel_info_request", channel="control")
    kernel.client.input("")
    kernel.finish(gate)
    kernel.await_print(requests[0])
    interrupt(kernel, how)
    statuses = "".join(kernel.finish(request).reply["status"][0] for request in requests)
    assert re.fullmatch("o*ea+", statuses)
    assert int(kernel.execute("!ran").result.split()[-1]) - statuses.count("o") in (0, 1)


@pytest.mark.parametrize("how", ["signal", "message"])
def test_an_interrupt_while_idle_is_forgotten(kernel, how):
    interrupt(kernel, how)
    kernel.request("kernel_info_request")
    assert kernel.execute("Unix.sleepf 0.2; 1").result == "- : int = 1"


def test_read_line_asks_the_client_that_sent_the_cell(kernel):
    request = kernel.begin('print_string "name? "; String.length (read_line ())', allow_stdin=True)
    question = kernel.client.get_stdin_msg(timeout=TIMEOUT)
    assert (parent_of(question), question["content"]) == (request, {"prompt": "", "password": False})
    kernel.client.input("Zoë")
    cell = kernel.finish(request)
    assert cell.result == "- : int = 4"
    (prompt,) = (message for message in cell.published if message["msg_type"] == "stream")
    assert prompt["header"]["date"] <= question["header"]["date"]


def test_read_line_fails_where_input_is_not_allowed(kernel):
    reply = kernel.execute("read_line ()", allow_stdin=False).reply
    assert reply["status"] == "error" and "allow_stdin" in "".join(reply["traceback"])


def test_completions_have_types(kernel, tmp_path):
    def completions(code):
        reply = kernel.request("complete_request", {"code": code}).reply
        types = {each["text"]: each["signature"] for each in reply["metadata"]["_jupyter_types_experimental"]}
        assert list(types) == reply["matches"]
        return code[: reply["cursor_start"]], types

    kernel.execute("let%kernel wipe (v : int32 vector) (n : int32) = v.(n) <- 0 type t = { wide : float }")
    assert completions("wip") == ("", {"wipe": "kernel (v : int32 vector) (n : int32)"})
    assert completions("String.leng") == ("String.", {"length": "string -> int"})
    assert completions("p.wid") == ("p.", {"wide": "float"})
    assert completions("thread_idx_x")[1] == {"thread_idx_x": "int32"}
    assert completions("Hasht")[1] == {"Hashtbl": "module"}
    assert completions("Display.scat")[1] == {"scatter": "'a vector -> 'b vector -> unit"}

    for name in ("é 1.csv", ".hidden", 'quo"te'):
        (tmp_path / name).touch()
    (tmp_path / "émis").mkdir()
    before = f'(* "" *) f \'"\' "{tmp_path}/'
    assert completions(before) == completions(before + "é") == (before, {"é 1.csv": "file", "émis/": "folder"})
    assert completions(before + "missing/")[1] == {}


@pytest.mark.parametrize("code", ["wipe", "let () = wipe ~threads:(8, 8) ", "f (wipe ~threads:8 unknown"])
def test_help_on_a_kernel_has_its_parameters(kernel, code):
    kernel.execute("let%kernel wipe (v : int32 vector) (n : int32) = v.(n) <- 0")
    assert (
        "(v : int32 vector) (n : int32)"
        in kernel.request("inspect_request", {"code": code}).reply["data"]["text/plain"]
    )


def test_a_client_cannot_open_a_comm(kernel):
    assert kernel.request("comm_info_request").reply == {"status": "ok", "comms": {}}
    request = kernel.send("comm_open", {"comm_id": "c1", "target_name": "jupyter.widget", "data": {}})
    _busy, close, _idle = kernel.await_idle(request)
    assert (close["msg_type"], close["content"]["comm_id"]) == ("comm_close", "c1")


def test_a_request_without_code_gets_an_error(kernel):
    for kind in ("execute_request", "complete_request", "inspect_request"):
        assert kernel.request(kind, {"code": 3}).reply["status"] == "error"
