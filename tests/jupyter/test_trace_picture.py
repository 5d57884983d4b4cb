"""The HTML of Kernel.trace, in headless Chromium."""

import pytest
from clients import Kernel
from playwright.sync_api import expect, sync_playwright
from test_lab import CHROMIUM

SHIFT = """let%kernel shift (v : int32 vector) (out : int32 vector) =
  let x = v.(global_idx_x + 1) in (* <script>document.title = "run"</script> *)
  out.(global_idx_x / 3) <- x + global_idx_x
let () = Kernel.trace (fun () -> shift ~threads:4 (Vector.create Int32 5) (Vector.create Int32 2))"""


@pytest.mark.usefixtures("_kernelspec")
def test_cells_are_marked_and_pointing_at_a_thread_follows_it():
    if not CHROMIUM:
        pytest.skip("no chromium")
    with Kernel() as kernel:
        html = kernel.execute(SHIFT).contents("display_data")[-1]["data"]["text/html"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_content(html)
        reads, writes = (page.locator("tr", has_text=title).locator("td") for title in ("v read", "out written"))
        expect(reads).to_have_text(["", "0", "1", "2", "3"])
        expect(reads.first).to_have_css("border-top-style", "dashed")
        expect(writes).to_have_text(["×3!", "3"])
        expect(writes.first).to_have_css("background-color", "rgb(214, 31, 44)")
        expect(page.locator(".code")).to_contain_text("(* <script>")
        assert page.title() == ""

        accesses = page.get_by_text("reads v.(3)")
        expect(accesses).to_be_hidden()
        page.get_by_title("thread 2 of block 0", exact=True).hover()
        expect(accesses).to_be_visible()
        expect(accesses).to_have_text("reads v.(3) writes out.(0)")
        assert [cell.evaluate("c => getComputedStyle(c).opacity") for cell in reads.all()] == ["0.2"] * 3 + ["1", "0.2"]
