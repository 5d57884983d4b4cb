"""Display.interact by the widget protocol, with this file in the place of a page."""

import nbformat
import pytest
from clients import Kernel, parent_of
from nbclient import NotebookClient

VIEW = "application/vnd.jupyter.widget-view+json"
FOUR_CONTROLS = """Display.interact (fun ui ->
  let zoom = Ui.float ui "zoom" ~value:1.5 (0.5, 200.0) and turns = Ui.int ui "turns" (10, 2000) in
  let map = Ui.choice ui "colours" ["magma"; "viridis"] and smooth = Ui.bool ui "smooth" true in
  Printf.printf "%g %d %s %b" zoom turns map smooth)"""


@pytest.fixture(scope="module")
def kernel(_kernelspec):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISAREK_GC_STRESS", "1")  # only the panel keeps its function alive
        with Kernel() as kernel:
            yield kernel


class Panel:
    """What a page would know of the panel that a cell makes."""

    def __init__(self, kernel, code, **metadata):
        self.kernel, self.first_message = kernel, len(kernel.published)
        request = kernel.session.msg("execute_request", {"code": code}, metadata=metadata)
        kernel.channel("shell").send(request)
        self.cell = kernel.finish(request["msg_id"])
        self.box = next(shown["data"][VIEW] for shown in self.cell.contents("display_data"))["model_id"]

    @property
    def models(self):
        models = {}
        for message in self.kernel.published[self.first_message :]:
            content = message["content"]
            if message["msg_type"] in ("comm_open", "comm_msg"):
                models.setdefault(content["comm_id"], {}).update(content["data"]["state"], id=content["comm_id"])
            elif message["msg_type"] == "comm_close":
                models.pop(content["comm_id"], None)
        return models

    @property
    def children(self):
        models = self.models
        return [models[child.removeprefix("IPY_MODEL_")] for child in models[self.box]["children"]]

    @property
    def controls(self):
        return {control["description"]: control for control in self.children[:-1]}

    @property
    def outputs(self):
        return self.children[-1]["outputs"]

    @property
    def text(self):
        return "".join(output.get("text") or output["evalue"] for output in self.outputs)

    def send(self, label, **state):
        data = {"method": "update", "state": state, "buffer_paths": []}
        return self.kernel.send("comm_msg", {"comm_id": self.controls[label]["id"], "data": data})

    def set(self, label, **state):
        self.kernel.await_idle(self.send(label, **state))
        return self.text


def test_each_kind_of_control_runs_the_function_again(kernel):
    panel = Panel(kernel, FOUR_CONTROLS)
    assert [(label, control["_model_name"]) for label, control in panel.controls.items()] == [
        ("zoom", "FloatSliderModel"),
        ("turns", "IntSliderModel"),
        ("colours", "DropdownModel"),
        ("smooth", "CheckboxModel"),
    ]
    assert panel.cell.shown == [panel.text] == ["1.5 10 magma true"]
    assert panel.set("zoom", value=7) == "7 10 magma true"
    assert panel.set("colours", index=1) == "7 10 viridis true"
    assert panel.set("smooth", value=False) == "7 10 viridis false"
    assert panel.set("turns", value=10**9) == "7 2000 viridis false"
    assert panel.controls["turns"]["value"] == 2000


def test_a_page_that_loads_can_ask_for_every_model(kernel):
    panel = Panel(kernel, FOUR_CONTROLS)
    panel.set("turns", value=11)
    known = panel.models
    assert set(known) <= set(kernel.request("comm_info_request", {"target_name": "jupyter.widget"}).reply["comms"])
    assert kernel.request("comm_info_request", {"target_name": "other"}).reply["comms"] == {}
    panel.first_message = len(kernel.published)
    for model in known:
        kernel.await_idle(kernel.send("comm_msg", {"comm_id": model, "data": {"method": "request_state"}}))
    assert panel.models == known


def test_only_the_newest_value_is_run(kernel):
    code = 'let seen = ref [] let () = Display.interact (fun ui -> seen := Ui.int ui "n" (0, 99) :: !seen)'
    panel = Panel(kernel, "#echo off\n" + code)
    sleep = kernel.begin("Unix.sleepf 600.0")
    for value in range(1, 51):
        panel.send("n", value=value)
    kernel.await_published(lambda message: parent_of(message) == sleep and message["msg_type"] == "execute_input")
    kernel.manager.interrupt_kernel()
    kernel.finish(sleep)
    assert kernel.execute("!seen").result == "- : int list = [50; 0]"


def test_an_error_or_an_interrupt_shows_in_the_output_and_the_controls_go_on(kernel):
    code = """Display.interact (fun ui ->
      let n = Ui.int ui "n" (1, 9) in
      print_int (6 / (3 - n));
      if n = 2 then Display.animate ~frames:max_int (fun _ -> Vector.create Int32 1);
      ignore (Ui.bool ui "later" true))"""
    panel = Panel(kernel, code)
    assert panel.set("n", value=3) == "uncaught exception Division_by_zero"
    assert list(panel.controls) == ["n", "later"]
    endless = panel.send("n", value=2)
    kernel.await_published(lambda message: parent_of(message) == endless and "image/png" in str(message["content"]))
    kernel.manager.interrupt_kernel()
    kernel.await_idle(endless)
    assert [output.get("ename") for output in panel.outputs] == [None, None, "Interrupted"]
    assert panel.set("n", value=9) == "-1"


def test_a_failure_on_the_first_values_fails_the_cell_but_leaves_the_controls(kernel):
    panel = Panel(kernel, 'Display.interact (fun ui -> print_int (6 / Ui.int ui "n" (0, 9)))')
    assert panel.cell.reply["ename"] == "Division_by_zero"
    assert panel.set("n", value=2) == "3"


def test_controls_may_depend_on_one_another(kernel):
    code = """Display.interact (fun ui ->
      let n = Ui.int ui "n" ~value:9 (1, 9) in
      print_int (Ui.int ui "k" ~value:7 (0, n));
      if n < 5 then print_string (Ui.choice ui "extra" ~value:"b" ["a"; "b"]))"""
    panel = Panel(kernel, code)
    assert panel.set("n", value=3) == "3b"
    assert list(panel.controls) == ["n", "k", "extra"] and panel.controls["k"]["max"] == 3
    assert panel.set("n", value=8) == "3" and list(panel.controls) == ["n", "k"]


def test_a_malformed_message_is_ignored(kernel):
    panel = Panel(kernel, FOUR_CONTROLS)
    zoom = panel.controls["zoom"]["id"]
    update = {"method": "update", "state": {"value": 3}}
    contents = [{}, {"comm_id": 3}, {"comm_id": "unknown", "data": update}, {"comm_id": panel.box, "data": update}]
    contents += [
        {"comm_id": zoom, "data": data} for data in (None, [], {"method": 1}, {"method": "update", "state": 4})
    ]
    requests = [kernel.send("comm_msg", content) for content in contents]
    requests += [panel.send("zoom", value="3"), panel.send("turns", value=10.5), panel.send("smooth", value=0)]
    requests += [panel.send("colours", index=index) for index in (2, -1, None)]
    requests += [kernel.send("comm_close", {"comm_id": "unknown"})]
    assert [len(kernel.await_idle(request)) for request in requests] == [2] * len(requests)
    assert panel.set("zoom", value=2) == "2 10 magma true"


def test_a_panel_ends_when_its_cell_runs_again_or_a_page_closes_it(kernel):
    old = Panel(kernel, FOUR_CONTROLS, cellId="a")
    new = Panel(kernel, FOUR_CONTROLS, cellId="a")
    assert old.models == new.models and old.box != new.box
    kernel.await_idle(kernel.send("comm_close", {"comm_id": new.box, "data": {}}))
    assert list(new.models) == [new.box]


def test_endless_output_is_cut(kernel):
    code = "Display.interact (fun _ -> for _ = 1 to 300 do print_string (String.make 1000 'x') done)"
    printed, note = Panel(kernel, code).outputs
    assert len(printed["text"]) == 256 * 1024 and "at most" in note["text"]


@pytest.mark.usefixtures("_kernelspec")
def test_a_saved_notebook_keeps_the_first_outputs_and_a_new_kernel_serves_them(tmp_path, monkeypatch):
    code = 'Display.interact (fun ui -> print_int (Ui.int ui "n" (4, 9)); Display.image (Vector.create Int32 4))'
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    NotebookClient(notebook, kernel_name="isarek").execute()
    text, picture = (output.data for output in notebook.cells[0].outputs)
    assert text["text/plain"] == "4" and picture["image/png"]

    nbformat.write(notebook, tmp_path / "saved.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "saved.ipynb"))
    with Kernel() as kernel:
        model = picture.pop(VIEW)["model_id"]
        assert model in kernel.request("comm_info_request", {"target_name": "jupyter.widget"}).reply["comms"]
        _, answer, _ = kernel.await_idle(
            kernel.send("comm_msg", {"comm_id": model, "data": {"method": "request_state"}})
        )
        assert answer["content"]["data"]["state"]["outputs"][0]["data"]["image/png"] == picture["image/png"]
