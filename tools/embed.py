#!/usr/bin/env python3
"""Turns a file into a C array.

list.ml becomes `const char embedded_list_ml[]`, ended by a NUL that `const size_t embedded_list_ml_size` leaves out.
"""

import re
import sys
from pathlib import Path


def main(source: Path, target: Path) -> None:
    name = "embedded_" + re.sub(r"\W", "_", source.name)
    lines = ("".join(f"\\{byte:o}" for byte in line) for line in source.read_bytes().splitlines(keepends=True))
    body = "\n".join(f'"{line}"' for line in lines)
    size = f"const size_t {name}_size = sizeof {name} - 1;"
    target.write_text(f'#include <stddef.h>\nconst char {name}[] = ""\n{body};\n{size}\n')


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
