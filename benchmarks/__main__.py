"""Runs the named benchmarks, or all, and prints a Markdown table."""

import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import tokcensus
from benchmarks import analysis, browsing, crawling, limits, verifying

CASES = {
    case.__name__: case
    for case in (
        *(crawling.cold, crawling.quota, crawling.units, crawling.recrawl),
        *(crawling.reference_folders, crawling.faults, crawling.census, crawling.scale),
        *(browsing.page, analysis.whole_hub, analysis.check, limits.limits_fit, verifying.verify),
    )
}

if unknown := set(sys.argv[1:]) - CASES.keys():
    sys.exit(f"no benchmark is named {', '.join(unknown)}; there are {', '.join(CASES)}")
# As an installation does, and as the baseline's packages are.
compileall.compile_dir(Path(tokcensus.__file__).parent, quiet=1)
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; Hub on loopback.\n")
print("| Case | Measured | Target | |\n|---|---|---|---|")
for name in sys.argv[1:] or CASES:
    with tempfile.TemporaryDirectory(prefix="tokcensus-bench-") as scratch:
        CASES[name](Path(scratch))
