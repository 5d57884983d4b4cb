"""Times isarek beside its peers in one run, and prints the ratios. It exits 1 if a peer is missing or wrong.

Data is resident, and times are wall-clock. The GPU workers run only if isarek finds a CUDA device.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import measure
import report

HERE = Path(__file__).resolve().parent
GPU_WORKERS = ["isarek_cuda", "cupy"]


def default_workers():
    has_cuda = subprocess.run([os.environ["ISAREK"], "--cuda", "-e", "()"], capture_output=True).returncode == 0
    if not has_cuda:
        print("skipped, for want of a CUDA device:", *GPU_WORKERS, file=sys.stderr)
    return [worker for worker in measure.WORKERS if has_cuda or worker not in GPU_WORKERS]


def run_worker(worker, options):
    wrapper = ["oclgrind", "--data-races"] if worker == "oclgrind" else []
    command = [*wrapper, sys.executable, HERE / "measure.py", worker, str(options.seconds), "out.json", *options.only]
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
        return json.loads(Path(scratch, "out.json").read_text())


def collect(options):
    results = {"best": {}, "versions": {}, "errors": {}}
    for worker in (options.worker or default_workers()) * options.rounds:
        print("measuring", worker, file=sys.stderr)
        try:
            answer = run_worker(worker, options)
        except (OSError, subprocess.CalledProcessError) as error:
            results["errors"][worker] = f"did not run: {error}"
            continue
        results["versions"][worker] = answer["version"]
        results["errors"].update({f"{worker} {name}": text for name, text in answer["errors"].items()})
        for name, samples in answer["samples"].items():
            figures = results["best"].setdefault(name, {})
            figures[worker] = min(*samples, figures.get(worker, samples[0]))
    return results


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME", help="such as mandelbrot or gpu_saxpy")
    parser.add_argument("--worker", nargs="+", choices=list(measure.WORKERS))
    parser.add_argument("--seconds", type=float, default=0.5, help="time to repeat each measurement")
    parser.add_argument("--rounds", type=int, default=1, help="passes over all the workers")
    parser.add_argument("--save", type=Path, metavar="JSON")
    parser.add_argument("--load", type=Path, nargs="+", metavar="JSON", help="report saved runs instead of measuring")
    parser.add_argument("--chart", type=Path, metavar="PNG")
    options = parser.parse_args()
    os.environ["ISAREK"] = os.path.abspath(os.environ.get("ISAREK", HERE.parent.parent / "build" / "isarek"))
    runs = [json.loads(path.read_text()) for path in options.load] if options.load else [collect(options)]
    results = {part: {key: value for run in runs for key, value in run[part].items()} for part in runs[0]}
    report.show(results)
    if options.save:
        options.save.write_text(json.dumps(results))
    if options.chart:
        report.draw(results["best"], options.chart)
    return bool(results["errors"])


if __name__ == "__main__":
    sys.exit(main())
