"""Times isarek beside its peers in one run, and prints the ratios.

A figure is the lowest of its samples, in ms unless its name says otherwise. A ratio is the best peer's figure over
isarek's, so above 1 is in isarek's favour. The status is 1 if anything failed or gave a wrong result. A peer that is
not installed is listed as missing.
"""

import argparse
import contextlib
import json
import os
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before NumPy loads; its idle threads would spin

import catalogue
import report
from peers import PEERS
from team import Team

BUILT = Path(__file__).resolve().parents[2] / "build" / "isarek"


def make_parser():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="rows or groups to measure; all of them if none is named")
    add("--list", action="store_true", help="print the groups, with their peers and rows")
    add("--peer", nargs="+", choices=[*PEERS, "none"], help="time only these peers")
    add("--device", choices=["native", "cuda"], default="native")
    add("--isarek", default=os.environ.get("ISAREK", str(BUILT)), metavar="PATH", help="the isarek to measure")
    add("--baseline", metavar="PATH", help="another isarek, to time beside it")
    add("--seconds", type=float, default=0.5, help="of warm runs, for each row and peer")
    add("--rounds", type=int, default=3, help="the turns that the peers take, among which those seconds are shared")
    add("--save", type=Path, metavar="JSON")
    add("--load", type=Path, nargs="+", metavar="JSON", help="report saved runs instead of measuring")
    add("--markdown", action="store_true", help="with --load, print one table with a column for each machine")
    add("--chart", type=Path, metavar="PNG")
    return parser


def find_binaries(parser, options):
    binaries = {}
    for who, path in [("isarek", options.isarek), ("baseline", options.baseline)]:
        if path:
            binaries[who] = os.path.abspath(shutil.which(path) or parser.error(f"cannot run {path}"))
    return binaries


def select(parser, groups, names, peers):
    known = {group.name for group in groups} | {row.name for group in groups for row in group.rows}
    if unknown := set(names) - known:
        parser.error(f"this device has no row or group named {', '.join(sorted(unknown))}; see --list")
    for group in groups:
        if rows := [row for row in group.rows if not names or group.name in names or row.name in names]:
            yield replace(group, rows=rows), [who for who in group.peers if not peers or who in peers]


def describe_machine(team):
    if team.device == "cuda":
        return team.versions["isarek"].partition(" on ")[2]
    model = re.search(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[1]
    return f"{model}, {len(os.sched_getaffinity(0))} cores"


def measure_row(team, row, peers):
    figures, errors = team.measure(row, peers)
    base, base_errors = team.measure(row.base, peers) if row.base else (None, {})
    return {"name": row.name, "figures": figures, "base": base, "errors": base_errors | errors}


def collect(team, selection, save):
    """Prints each row as it comes, and saves the run so far, so that one which is cut short keeps its figures."""
    for who in team.binaries:
        if not team.worker(who):
            sys.exit(f"{who} cannot use the device: {team.missing[who]}")
    run = {"machine": describe_machine(team), "binaries": team.binaries, "groups": []}
    run |= {"versions": team.versions, "missing": team.missing}
    for group, peers in selection:
        results = {"name": group.name, "title": group.title, "peers": group.peers, "rows": []}
        run["groups"].append(results)
        print(report.text_heading(run, results), flush=True)
        for row in group.rows:
            results["rows"].append(measure_row(team, row, peers))
            print(report.text_row(run, results, results["rows"][-1]), flush=True)
            if save:
                save.write_text(json.dumps(run, indent=1))
        print(report.text_summary(results), end="")
    print(report.text_ending(run))
    return run


def main():
    parser = make_parser()
    options = parser.parse_args()
    if options.markdown and not options.load:
        parser.error("--markdown needs --load")
    if options.rounds < 1:
        parser.error("--rounds is at least 1")
    if options.list:
        for group in catalogue.groups(options.device, options.isarek):
            print(f"{group.name} ({', '.join(group.peers) or 'no peer'}):", *(row.name for row in group.rows))
        return 0
    if options.load:
        runs = [json.loads(path.read_text()) for path in options.load]
        print(report.markdown(runs) if options.markdown else "\n".join(map(report.text, runs)))
    else:
        binaries = find_binaries(parser, options)
        groups = catalogue.groups(options.device, binaries["isarek"])
        selection = list(select(parser, groups, options.names, options.peer))
        with contextlib.closing(Team(binaries, options.device, options.rounds, options.seconds)) as team:
            runs = [collect(team, selection, options.save)]
    if options.chart:
        report.draw(runs, options.chart)
    return int(any(row["errors"] for run in runs for group in run["groups"] for row in group["rows"]))


if __name__ == "__main__":
    sys.exit(main())
