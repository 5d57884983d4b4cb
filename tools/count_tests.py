"""Adds up pytest's JUnit reports as one line: N passed, N failed, N skipped."""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome_of(case: ElementTree.Element) -> str:
    marks = {child.tag for child in case}
    if marks & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in marks else "passed"


if __name__ == "__main__":
    counts = Counter(outcome_of(case) for path in sys.argv[1:] for case in ElementTree.parse(path).iter("testcase"))
    print(", ".join(f"{counts[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped")))
