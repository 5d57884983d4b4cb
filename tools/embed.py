#!/usr/bin/env python3
"""Turns a file into a C array: list.ml becomes `const char embedded_list_ml[]`, ended by a NUL."""

import re
import sys
from pathlib import Path


def main(source: Path, target: Path) -> None:
    name = re.sub(r"\W", "_", source.name)
    lines = ("".join(f"\\{byte:o}" for byte in line) for line in source.read_bytes().splitlines(keepends=True))
    body = "\n".join(f'"{line}"' for line in lines)
    target.write_text(f'const char embedded_{name}[] = ""\n{body};\n')


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
