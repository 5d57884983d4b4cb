#!/usr/bin/env python3
"""Runs random functions on the host and in a kernel, and compares their answers.

    tests/fuzz/compare_host.py build/isarek interpreter --count 5000

With an even seed the kernel calls the host's function. With an odd one it has the same text written inside it, where a
ref may also stand for its contents. A kernel may refuse a function, but only for one of the causes listed here.

A seed always gives the same function. Each that disagrees is saved as a program for `isarek run`.
It needs nothing but Python's standard library.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import functions

BATCH = 100
SECONDS_PER_BATCH = 300

# Fragments of the messages.
CAUSES = ["assigned under one name and then read under another", "cannot be kept for the next iteration"]

REPORT = """\
let inputs = 6
let report seed f launch =
  let answers get = String.concat " " (List.init inputs (fun i -> string_of_int (get i))) in
  let in_kernel =
    match launch () with
    | v -> answers (fun i -> Int32.to_int v.%[i])
    | exception Kernel_error message -> "refused: " ^ List.hd (String.split_on_char '\\n' message)
  in
  Printf.printf "%d\\t%s\\t%s\\n%!" seed (answers f) in_kernel
"""


def case(seed: int) -> str:
    is_called = seed % 2 == 0
    function = functions.function(seed, "f", compares_refs=is_called)
    code = "f" if is_called else f"(fun j ->\n{function}in f j)"
    return f"{function}let () = report {seed} f (fun () -> Parallel.init Int32 inputs {code})\n"


def program(seeds: range) -> str:
    return functions.PRELUDE + REPORT + "".join("\n" + case(seed) for seed in seeds)


def run(binary: Path, device: str, seeds: range) -> dict[int, list[str]]:
    """For each seed the host's answers, and then the kernel's. The seed that stops a run has its error."""
    with tempfile.NamedTemporaryFile("w", suffix=".ml") as file:
        file.write(program(seeds))
        file.flush()
        command = [binary.resolve(), f"--{device}", "run", file.name]
        result = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_PER_BATCH)
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    outcomes = {int(row[0]): row[1:] for row in rows}
    if len(outcomes) < len(seeds):
        stopped, *rest = seeds[len(outcomes) :]
        outcomes[stopped] = ["an answer", f"exit status {result.returncode}: {result.stderr[-2000:]}"]
        if rest:
            outcomes |= run(binary, device, range(rest[0], seeds.stop))
    return outcomes


def verdict(on_host: str, in_kernel: str) -> str:
    for cause in CAUSES:
        if in_kernel.startswith("refused") and cause in in_kernel:
            return f"were refused: {cause}"
    return "agreed" if on_host == in_kernel else "differed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("device")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()

    verdicts: Counter[str] = Counter()
    end = options.first + options.count
    for first in range(options.first, end, BATCH):
        for seed, outcomes in run(options.binary, options.device, range(first, min(first + BATCH, end))).items():
            verdicts[verdict(*outcomes)] += 1
            if verdict(*outcomes) == "differed":
                saved = Path(f"function-{seed}.ml")
                saved.write_text(program(range(seed, seed + 1)))
                print(f"{saved}: expected {outcomes[0]}, but found {outcomes[1]}", file=sys.stderr)
    print(f"{options.count} functions")
    for name, count in verdicts.most_common():
        print(f"{count} {name}")
    return 1 if verdicts["differed"] else 0


if __name__ == "__main__":
    sys.exit(main())
