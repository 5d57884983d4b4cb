"""A session whose output goes where Python's does: to its streams and, in a notebook, to IPython's display."""

import codecs
import os
import sys
import threading
from typing import Any

from isarek import _engine

_engine.note_main_thread(threading.main_thread().ident or 0)
os.register_at_fork(after_in_child=lambda: _engine.note_main_thread(threading.get_ident()))


def in_ipython() -> bool:
    return "IPython" in sys.modules and sys.modules["IPython"].get_ipython() is not None


class Session(_engine.Session):
    def __init__(self) -> None:
        # A write may end in the middle of a character.
        self.decoders = [codecs.getincrementaldecoder("utf-8")("replace") for _ in range(2)]
        self.latest_display: Any = None

    def write(self, is_error: int, data: bytes) -> None:
        print(self.decoders[is_error].decode(data), end="", file=sys.stderr if is_error else sys.stdout)

    def flush(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            print(end="", file=stream, flush=True)

    def read_line(self) -> bytes | None:
        try:
            return input().encode("utf-8", "surrogateescape")
        except EOFError:
            return None

    def display(self, forms: dict[str, bytes], is_update: int, is_answer: int) -> None:
        text = forms["text/plain"].decode(errors="replace").removesuffix("\n")
        rich = {kind: form for kind, form in forms.items() if form and kind != "text/plain"}
        if not in_ipython() or (is_answer and not rich):
            print(text)
            return
        from base64 import b64encode

        bundle = {
            kind: (b64encode(form) if kind == "image/png" else form).decode(errors="replace")
            for kind, form in rich.items()
        }
        bundle["text/plain"] = text
        if is_update and self.latest_display:
            self.latest_display.update(bundle, raw=True)
        else:
            self.latest_display = sys.modules["IPython"].display.display(bundle, raw=True, display_id=True)
