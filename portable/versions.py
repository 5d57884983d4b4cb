"""Gives the bundled C++ runtime symbol versions of its own.

conda-forge's libraries need a newer libstdc++ and libgcc_s than old systems have, so those two are bundled. But a
process may hold the system's as well, for a GPU driver or for PyTorch, and the dynamic linker joins a reference to the
first definition that has its name and version, in whichever file. With GLIBCXX_3.4 renamed to ISARCXX_3.4, both where
it is defined and where it is needed, neither runtime can stand in for a part of the other.
"""

import struct
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.hash import ELFHashTable

# A name is changed in place, so it keeps its length.
PREFIXES = {"GLIBCXX_": "ISARCXX_", "CXXABI_": "ISAABI_", "GCC_": "ISA_"}
RUNTIME = ("libstdc++.so.6", "libgcc_s.so.1")

VERDEF_HASH_OFFSET = 8
SYMBOL_INFO_OFFSET = 4
STB_GLOBAL, STB_GNU_UNIQUE = 1, 10


def private_name(version: str) -> str:
    for old, new in PREFIXES.items():
        if version.startswith(old):
            return new + version.removeprefix(old)
    return version


def find_versions(elf: ELFFile) -> list[tuple[str, int, int]]:
    """The name of each version of the runtime, where the name is in the string table, and where its hash is."""
    found = []
    if definitions := elf.get_section_by_name(".gnu.version_d"):
        offset = definitions["sh_offset"]
        for version, names in definitions.iter_versions():
            name = next(names)
            found.append((name.name, name["vda_name"], offset + VERDEF_HASH_OFFSET))
            offset += version["vd_next"]
    if needs := elf.get_section_by_name(".gnu.version_r"):
        offset = needs["sh_offset"]
        for library, versions in needs.iter_versions():
            inner = offset + library["vn_aux"]
            for version in versions:
                if library.name in RUNTIME:  # glibc has a GCC_3.0 of its own
                    found.append((version.name, version["vna_name"], inner))
                inner += version["vna_next"]
            offset += library["vn_next"]
    return found


def make_runtime_private(path: Path) -> None:
    image = bytearray(path.read_bytes())
    with path.open("rb") as stream:
        elf = ELFFile(stream)
        strings = elf.get_section_by_name(".dynstr")["sh_offset"]
        for old, name_offset, hash_offset in find_versions(elf):
            new = private_name(old).encode()
            struct.pack_into(f"{len(new)}s", image, strings + name_offset, new)
            struct.pack_into("<I", image, hash_offset, ELFHashTable.elf_hash(new))
        # A unique symbol, such as the id of a locale's facet, is shared by the whole process whatever its version.
        symbols = elf.get_section_by_name(".dynsym")
        for index in range(symbols.num_symbols()):
            info = symbols["sh_offset"] + index * symbols["sh_entsize"] + SYMBOL_INFO_OFFSET
            if image[info] >> 4 == STB_GNU_UNIQUE:
                image[info] = STB_GLOBAL << 4 | image[info] & 15
    path.write_bytes(image)
