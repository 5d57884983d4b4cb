"""JupyterLab in headless Chromium, used as a person would. Its last screen is left as lab.png in the test's folder."""

import shutil

import nbformat
import pytest
from clients import ENDLESS_KERNEL, TIMEOUT, serve
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PICTURE = """let%kernel ramp (v : float32 vector) = let i = get_global_id 0 in v.(i) <- float (i mod 96)
let gradient = Vector.create Float32 (48, 96)
let () = ramp ~threads:(48 * 96) gradient; Display.image gradient"""
SLIDER = """Display.interact (fun ui ->
  let width = Ui.int ui "width in $ or $" (300, 600) in
  Display.image (Vector.create Float32 (20, width)))"""
LAB_OPTIONS = (
    "--no-browser",
    "--allow-root",
    "--IdentityProvider.token=test",
    # These three would ask the network for news, updates and extensions.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


@pytest.fixture
def page(_kernelspec, tmp_path):
    if not CHROMIUM:
        pytest.skip("no chromium")
    cells = [nbformat.v4.new_code_cell(code) for code in (PICTURE, ENDLESS_KERNEL.strip(), "", SLIDER)]
    kernelspec = {"name": "isarek", "display_name": "isarek"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernelspec}), tmp_path / "a.ipynb")
    expect.set_options(timeout=TIMEOUT * 1000)
    with serve("jupyterlab", *LAB_OPTIONS, folder=tmp_path) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(viewport={"width": 1200, "height": 1200})
        page.set_default_timeout(TIMEOUT * 1000)
        page.goto(f"{address}/lab/tree/a.ipynb?token=test")
        yield page
        page.screenshot(path=tmp_path / "lab.png")


def drag_right(page, cell):
    """Drags the cell's slider, waits for its one picture to be as wide as the slider says, and gives that width."""
    readout = cell.locator(".widget-readout")
    before = readout.inner_text()
    cell.locator(".noUi-handle").hover()
    box = cell.locator(".noUi-handle").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 80, box["y"], steps=5)
    page.mouse.up()
    expect(readout).not_to_have_text(before)
    expect(cell.locator(".jp-OutputArea img")).to_have_js_property("naturalWidth", int(readout.inner_text()))
    return int(readout.inner_text())


def test_run_see_complete_stop_and_drag(page):
    expect(page.get_by_text("isarek (OCaml) | Idle")).to_be_visible()
    picture, endless, empty, slider = (page.locator(".jp-Notebook .jp-CodeCell").nth(index) for index in range(4))
    expect(picture.locator(".cm-line span", has_text="let").first).to_be_visible()  # a highlighted keyword

    picture.locator(".cm-content").press("Shift+Enter")
    expect(picture.locator(".jp-RenderedImage img")).to_have_js_property("naturalWidth", 2 * 96)

    endless.locator(".cm-content").press("Shift+Enter")
    expect(endless.locator(".jp-OutputArea")).to_contain_text("started")
    page.locator('.jp-NotebookPanel-toolbar [data-command="notebook:interrupt-kernel"]').click()
    expect(endless.locator(".jp-OutputArea")).to_contain_text("Interrupted")

    empty.locator(".cm-content").click()
    page.keyboard.type("gradi")
    page.keyboard.press("Tab")
    page.locator(".jp-Completer-item", has_text="gradient").filter(has_text="vector").click()
    expect(empty.locator(".cm-content")).to_have_text("gradient")
    page.keyboard.type(".(1, 95)")
    page.keyboard.press("Control+Enter")
    expect(empty.locator(".jp-OutputArea")).to_contain_text("- : float = 95.")

    slider.locator(".cm-content").press("Control+Enter")
    expect(slider.locator(".jp-OutputArea img")).to_have_js_property("naturalWidth", 300)
    first = drag_right(page, slider)
    expect(slider.locator(".widget-label")).to_have_text("width in $ or $")
    with page.expect_response(lambda response: response.request.method == "PUT" and "a.ipynb" in response.url):
        page.keyboard.press("Control+s")
    page.reload()
    expect(slider.locator(".widget-readout")).to_have_text(str(first))
    assert 300 < first < drag_right(page, slider)
