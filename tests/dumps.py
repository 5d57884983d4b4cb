"""Reads what ISAREK_DUMP writes: the IR after each pass, and Native's plan."""

import re
from dataclasses import dataclass

HEADING = re.compile(r"^== (.*)\n", re.MULTILINE)
# A node's line is "[result : type = ]operation operands".
OPERATION = re.compile(r"^ +(?:\S+ : \w+ = )?(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Dump:
    stdout: str
    sections: list[tuple[str, str]]  # each with its title, in the order written

    def after(self, title):
        """The last section with that title, which is the name of a pass, or "plan"."""
        return dict(self.sections)[title]

    def operations(self, title):
        """The names of the operations in the IR after that pass, in order."""
        return OPERATION.findall(self.after(title).partition("\n{\n")[2])


def run_dumped(isarek, code, device="native", env=None):
    """Runs code that must succeed. Native optimises even the smallest launch."""
    path = isarek.folder / "dump.txt"
    path.write_text("")
    stdout = isarek.output(code, device, env={"ISAREK_DUMP": str(path), "ISAREK_DRAFTS": "0"} | (env or {}))
    parts = HEADING.split(path.read_text())[1:]
    return Dump(stdout, list(zip(parts[::2], parts[1::2], strict=True)))
