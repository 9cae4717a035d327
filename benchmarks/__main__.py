"""Runs the named benchmarks, or all, and prints a Markdown table."""

import compileall
import os
import platform
import sys
import tempfile
from pathlib import Path

import tokcensus
from benchmarks import analysis, browsing, comparing, crawling, limits, loading, releases

CASES = {
    case.__name__: case
    for case in (
        *(crawling.cold, crawling.quota, crawling.units, crawling.bases, crawling.recrawl),
        *(crawling.reference_folders, crawling.faults, crawling.census, crawling.scale),
        *(browsing.page, analysis.whole_hub, analysis.check, limits.limits_fit),
        *(loading.verify, loading.verify_distinct, loading.verify_reference, loading.check_with_loads),
        comparing.compare,
        *(releases.timeline, releases.many_texts, releases.timeline_reference),
    )
}
# Each takes as long as all the others, so it runs only by name.
LONG_CASES = {case.__name__: case for case in (loading.census_with_loads, releases.fix_targets)}

if unknown := set(sys.argv[1:]) - CASES.keys() - LONG_CASES.keys():
    sys.exit(f"no benchmark is named {', '.join(unknown)}; there are {', '.join(CASES | LONG_CASES)}")
# An installation does this, and the baseline's packages have had it done.
compileall.compile_dir(Path(tokcensus.__file__).parent, quiet=1)
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}; Hub on loopback.\n")
print("| Case | Measured | Target | |\n|---|---|---|---|")
for name in sys.argv[1:] or CASES:
    with tempfile.TemporaryDirectory(prefix="tokcensus-bench-") as scratch:
        (CASES | LONG_CASES)[name](Path(scratch))
