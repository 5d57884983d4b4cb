#!/usr/bin/env python3
"""Runs random kernels on some devices, and compares their results and faults with the Interpreter's.

    tests/fuzz/compare.py build/isarek native cuda --count 5000

A device may follow settings for its environment, as in "ISAREK_CPU=haswell native". Native runs its optimised code,
unless "ISAREK_DRAFTS=1 native" asks for the drafts that it would use for launches this small.

A seed always gives the same kernel: an even one is free in form, and an odd one has a pattern that is optimised.
Each kernel that disagrees is saved as a program for `isarek run`. It needs nothing but Python's standard library.
"""

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import kernels
import patterns
from expressions import FLOATS

ORACLE = "interpreter"
BATCH = 40
SECONDS_PER_BATCH = 300


@dataclass(frozen=True)
class Difference:
    seed: int
    device: str
    expected: str
    found: str


@dataclass
class Tally:
    differences: list[Difference]
    launches: int = 0
    faults: int = 0


def program(seeds: range, floats: tuple[str, ...]) -> str:
    cases = ((patterns if seed % 2 else kernels).case(seed, floats) for seed in seeds)
    return "\n".join((kernels.prelude(floats), patterns.PRELUDE, *cases))


def comparable(line: str) -> str:
    """A kernel has one place that can fault, so devices agree on all of a report but the thread and its index."""
    if not line.startswith("fault "):
        return line
    facts, _, rest = line.partition("\\n")
    column = re.search(r"column \d+", rest)
    return re.sub(r"index -?\d+", "an index", facts) + (f", {column[0]}" if column else "")


def run_once(binary: Path, device: str, text: str) -> tuple[str, str]:
    """What the program printed, and why it stopped early if it did."""
    settings = dict(word.split("=", 1) for word in device.split() if "=" in word)
    name = " ".join(word for word in device.split() if "=" not in word)
    environment = os.environ | {"ISAREK_DRAFTS": "0"} | settings
    with tempfile.NamedTemporaryFile("w", suffix=".ml") as file:
        file.write(text)
        file.flush()
        try:
            done = subprocess.run(
                [binary, "-d", name, "run", file.name], env=environment, capture_output=True, timeout=SECONDS_PER_BATCH
            )
        except subprocess.TimeoutExpired as expired:
            return (expired.stdout or b"").decode(), f"no answer in {SECONDS_PER_BATCH} s"
    problem = f"exit {done.returncode}: {done.stderr.decode(errors='replace')[-1500:]}" if done.returncode else ""
    return done.stdout.decode(), problem


def outcomes(binary: Path, device: str, seeds: range, floats: tuple[str, ...]) -> dict[int, list[str]]:
    """The lines of each case. After one that ends the process, a new process takes the rest."""
    found: dict[int, list[str]] = {}
    while seeds:
        output, problem = run_once(binary, device, program(seeds, floats))
        parts = re.split(r"^case (\d+)\n", output, flags=re.MULTILINE)[1:]
        if not parts:
            raise SystemExit(f"{device} ran no kernel from seed {seeds.start} on: {problem}")
        for seed, text in zip(parts[::2], parts[1::2], strict=True):
            found[int(seed)] = [comparable(line) for line in text.splitlines()]
        last = int(parts[-2])
        if problem:
            found[last].append(f"stopped, {problem}")
        seeds = range(last + 1, seeds.stop)
    return found


def compare_batch(binary: Path, devices: list[str], seeds: range, floats: tuple[str, ...]) -> Tally:
    tally = Tally([])
    expected = outcomes(binary, ORACLE, seeds, floats)
    for seed, lines in list(expected.items()):
        tally.faults += sum(line.startswith("fault") for line in lines)
        tally.launches += sum(line.startswith(("fault", "ended")) for line in lines)
        wrong = [line for line in lines if re.match("stopped|fault.*(data race|uninitialised)", line)]
        if wrong:
            tally.differences.append(Difference(seed, ORACLE, "a correct kernel", wrong[0]))
            del expected[seed]
    for device in devices:
        found = outcomes(binary, device, seeds, floats)
        for seed, lines in expected.items():
            pairs = itertools.zip_longest(lines, found[seed], fillvalue="nothing")
            tally.differences += [Difference(seed, device, a, b) for a, b in pairs if a != b][:1]
    return tally


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("devices", nargs="*", help="ids or names; with none, only the Interpreter runs")
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=1, help="processes at a time")
    narrow = {"dest": "floats", "action": "store_const", "default": FLOATS}
    parser.add_argument("--integers-only", const=(), help="for a device that flushes denormals", **narrow)
    parser.add_argument("--no-float64", const=("float32",), help="for a device that lacks it", **narrow)
    parser.add_argument("--save", type=Path, default=Path("fuzz-failures"), help="the folder for kernels that disagree")
    return parser.parse_args()


def report(difference: Difference, options: argparse.Namespace) -> None:
    path = options.save / f"seed_{difference.seed}.ml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(program(range(difference.seed, difference.seed + 1), options.floats))
    print(f"{path} on {difference.device}\n  expected {difference.expected}\n  found    {difference.found}", flush=True)


def main() -> int:
    options = parse_options()
    seeds = range(options.seed, options.seed + options.count)
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    binary = options.binary.absolute()
    total = Tally([])
    with ThreadPoolExecutor(options.jobs) as pool:
        for tally in pool.map(lambda batch: compare_batch(binary, options.devices, batch, options.floats), batches):
            for difference in tally.differences:
                report(difference, options)
            total.differences += tally.differences
            total.launches += tally.launches
            total.faults += tally.faults
    failed = len({difference.seed for difference in total.differences})
    print(f"{len(seeds)} kernels, {total.launches} launches, {total.faults} of them faults: {failed} disagree")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
