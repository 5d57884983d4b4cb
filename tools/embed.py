#!/usr/bin/env python3
"""Turns files into C arrays: embed.py FILE OUTPUT, or embed.py --table FOLDER FILES... OUTPUT.

list.ml becomes `const char embedded_list_ml[]`, ended by a NUL that `const size_t embedded_list_ml_size` leaves out.

A table for the output lessons.c is `const EmbeddedFile embedded_lessons[]`, with paths that start from the folder.
"""

import re
import sys
from pathlib import Path


def literal(content: bytes) -> str:
    lines = ("".join(f"\\{byte:o}" for byte in line) for line in content.splitlines(keepends=True))
    return '""\n' + "\n".join(f'"{line}"' for line in lines)


def array(source: Path) -> str:
    name = "embedded_" + re.sub(r"\W", "_", source.name)
    size = f"const size_t {name}_size = sizeof {name} - 1;"
    return f"#include <stddef.h>\nconst char {name}[] = {literal(source.read_bytes())};\n{size}\n"


def table(name: str, folder: Path, sources: list[Path]) -> str:
    text = f'#include "jupyter/embedded.h"\nconst EmbeddedFile embedded_{name}[] = {{\n'
    for source in sources:
        path, content = bytes(source.resolve().relative_to(folder.resolve())), source.read_bytes()
        text += f"{{{literal(path)}, {literal(content)}, {len(content)}}},\n"
    return text + "{0}};\n"


if __name__ == "__main__":
    *inputs, target = map(Path, sys.argv[1:])
    target.write_text(table(target.stem, inputs[1], inputs[2:]) if sys.argv[1] == "--table" else array(inputs[0]))
