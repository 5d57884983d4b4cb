#!/usr/bin/env python3
"""Lists what isarek lacks of OCaml's standard library: tools/missing_values.py build/isarek OCAML

OCAML is the toplevel of OCaml 5.3. Both are asked with `#show`. It exits 1 if a module of isarek's lacks a value that
docs/language.md does not leave out.
"""

import re
import subprocess
import sys
import textwrap

SUBMODULES = ["Float.Array", "Random.State", "Scanf.Scanning"]
# Each matches whole names, such as Sys.sigint.
LEFT_OUT = [
    r"Stdlib\.(in|out)put_value",
    r"Stdlib\.__(MODULE|FUNCTION|\w+_OF)__",
    r"Sys\.(sig\w+|set_signal|catch_break|poll_actions|\w*runtime\w*|ocaml_release|development_version)",
    r"Gc\.\w+",
    r"Printexc\.\w*(slot|entries|uncaught_exception_handler)\w*",
    r"Hashtbl\.(randomize|is_randomized|rebuild)",
    r".*(native|bigarray|synchronized).*",
    # What OCaml keeps for its own use
    r"Stdlib\.(valid_float_lexem|unsafe_really_input|do_\w*at_exit)",
    r"Bytes\.unsafe_escape|Printexc\.string_of_extension_constructor",
]
# The type checker gives these, so `#show` does not list them.
PLACES = {f"Stdlib.__{name}__" for name in ("FILE", "LINE", "LOC", "POS")}
MARK = "<end of answer>"
INNER_SIGNATURE = re.compile(r"^ {4}module\b.*\n( {6}.*\n)*", re.MULTILINE)
VALUE = re.compile(r"\b(?:val|external)\s+(?:\(\s*(\S+)\s*\)|([\w']+))\s+:")


def show(command: list[str], modules: list[str]) -> list[str]:
    """What the toplevel says of each module, without the contents of its submodules and module types."""
    cells = "".join(f'#show {module};;\nlet () = print_endline "{MARK}";;\n' for module in modules)
    output = subprocess.run(command, input=cells, capture_output=True, encoding="utf-8", check=False).stdout
    return [INNER_SIGNATURE.sub("", answer) for answer in output.split(MARK)[:-1]]


def values(module: str, answer: str) -> set[str]:
    return {f"{module}.{operator or name}" for operator, name in VALUE.findall(answer)}


def report(heading: str, names: list[str]) -> None:
    print(textwrap.fill(f"{heading} ({len(names)}): {' '.join(names)}", 120, subsequent_indent="  "))


def main(isarek: str, ocaml: str) -> int:
    theirs, ours = [ocaml, "-noinit", "-noprompt"], [isarek, "--native"]
    modules = ["Stdlib", *re.findall(r"^ +module (\w+) =", show(theirs, ["Stdlib"])[0], re.MULTILINE), *SUBMODULES]
    absent, missing = [], set()
    for module, expected, found in zip(modules, show(theirs, modules), show(ours, modules), strict=True):
        if "module" in found:
            missing |= values(module, expected) - values(module, found) - PLACES
        else:
            absent.append(module)
    unexplained = {name for name in missing if not any(re.fullmatch(pattern, name) for pattern in LEFT_OUT)}
    report("Modules left out", absent)
    report("Values left out", sorted(missing - unexplained))
    report("Values missing", sorted(unexplained))
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
