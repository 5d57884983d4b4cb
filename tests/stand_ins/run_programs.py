"""Runs the test programs that are for every device on one more, and counts those that do not fit it apart.

    .venv/bin/python tests/stand_ins/run_programs.py BINARY DEVICE [WORD...]

With words, it runs only the programs whose names hold one. tools/try_gpus.sh sets up the devices that it is meant for.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from test_programs import DEVICES_OF_FOLDER, EXPECTATION, PROGRAMS, mismatches

SECONDS = 300
# How isarek refuses a kernel for what a device lacks, or a launch for a device's own limit.
REFUSAL = re.compile(r"uses .*, which .* does not have|at most \d+ (threads|bytes) on .*")


def run_program(binary, device, program):
    """Its verdict, the reason for that, and what a stand-in did with each of its kernels."""
    text = program.read_bytes()
    expected = {kind.decode(): body.decode(errors="replace") for kind, body in EXPECTATION.findall(text)}
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "main.ml").write_bytes(EXPECTATION.sub(b"", text))
        log = Path(folder) / "kernels.txt"
        log.touch()
        try:
            result = subprocess.run(
                [binary, "-d", device, "run", "main.ml"],
                cwd=folder,
                env=os.environ | {"STAND_IN_LOG": str(log)},
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            return "failed", f"no answer in {SECONDS} s", Counter()
        kernels = Counter(line.split()[0] for line in log.read_text().splitlines())
    wanted = expected.get("stdout", "")
    wrong = mismatches(result.stderr, expected)
    if result.stdout == wanted and result.returncode == int("error" in expected) and not wrong:
        return "passed", "", kernels
    # What it printed before the refusal must still be right.
    refusal = REFUSAL.search(result.stderr)
    if refusal and result.returncode == 1 and wanted.startswith(result.stdout):
        return "do not fit", refusal[0], kernels
    lines = zip(wanted.splitlines(), result.stdout.splitlines(), strict=False)
    wrong += [f"expected {a}\nfound    {b}" for a, b in lines if a != b][:5]
    return "failed", "\n".join([f"exit {result.returncode}", *wrong]), kernels


def main(binary, device, *words):
    programs = [
        program
        for program in sorted(PROGRAMS.rglob("*.ml"))
        if program.relative_to(PROGRAMS).parts[0] not in DEVICES_OF_FOLDER
        and (not words or any(word in program.stem for word in words))
    ]
    verdicts, kernels = Counter(), Counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = pool.map(lambda program: run_program(Path(binary).absolute(), device, program), programs)
        for program, (verdict, reason, own) in zip(programs, results, strict=True):
            verdicts[verdict] += 1
            kernels += own
            if verdict != "passed":
                print(f"{'FAILED' if verdict == 'failed' else 'skipped'} {program.stem}: {reason}", flush=True)
    for what, counts in (("programs", verdicts), ("kernels", kernels)):
        if counts:
            print(f"{what}: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()))
    return 1 if verdicts["failed"] or not verdicts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
