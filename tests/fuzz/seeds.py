"""Usage: seeds.py TARGET FOLDER. Writes a fuzzer's first inputs."""

import io
import itertools
import json
import sys
from pathlib import Path

import numpy as np

PROGRAMS = Path(__file__).parent.parent / "programs"
CODE = "let é = List.map (fun x -> x.re) [] (* 𝄞 *) in Vector.cr"
REQUESTS = {
    "execute_request": {"code": CODE, "silent": False, "store_history": True, "user_expressions": {"a": "1"}},
    "complete_request": {"code": CODE, "cursor_pos": 14},
    "inspect_request": {"code": CODE, "cursor_pos": 14, "detail_level": 0},
    "is_complete_request": {"code": CODE},
    "history_request": {"session": 0, "start": 1, "stop": 3, "n": 2, "pattern": "l*", "unique": True, "output": True},
    "comm_info_request": {},
    "comm_open": {"comm_id": "1", "target_name": "t"},
    "comm_msg": {"comm_id": "1", "data": {"method": "update", "state": {"value": 5}}},
    "comm_close": {"comm_id": "1"},
    "kernel_info_request": {},
    "interrupt_request": {},
    "shutdown_request": {"restart": True},
}


def cell():
    """Each paragraph of the test programs, and each phrase of those for the toplevel; and each program for OCaml."""
    for path in sorted(PROGRAMS.rglob("*.ml")):
        yield from path.read_bytes().split(b";;\n" if path.parent.name == "toplevel" else b"\n\n")
    for path in sorted(PROGRAMS.with_name("ocaml").glob("*.ml")):
        yield from (b"(***" + text for text in path.read_bytes().split(b"(***")[1:])


def message():
    for (kind, content), access in itertools.product(REQUESTS.items(), ("range", "search", "tail")):
        header = json.dumps({"msg_id": "1", "msg_type": kind})
        body = json.dumps(content | {"hist_access_type": access}, ensure_ascii=access == "tail")
        yield "\n".join(["route", "<IDS|MSG>", "", header, "{}", "{}", body]).encode()


def arrays():
    dtypes = ["<f2", ">f4", "<f8", "i1", "u1", ">i2", "<u4", "<i8", ">u8", "?", "<c8", ">c16", "U3", "S3", "f4,i4"]
    dtypes += [
        np.dtype([("b", ">i2", 2), (("title", "é"), "U1"), ("A", "f8")], align=True),
        [("a", "?"), ("b", "f4,i4")],
    ]
    for dtype, shape, order in itertools.product(dtypes, ((), (0, 2), (5,), (2, 3), (2, 1, 2, 2)), "CF"):
        yield np.ones(shape, dtype, order)


def saved(save, *arrays):
    file = io.BytesIO()
    save(file, *arrays)
    return file.getvalue()


def npy():
    return (saved(np.save, array) for array in arrays())


def npz():
    return (saved(save, array, 7) for array in arrays() for save in (np.savez, np.savez_compressed))


if __name__ == "__main__":
    target, folder = sys.argv[1:]
    for number, seed in enumerate({"cell": cell, "message": message, "npy": npy, "npz": npz}[target]()):
        Path(folder, f"seed-{number}").write_bytes(seed)
