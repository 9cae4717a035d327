"""Prints where this Python finds transformers and its libraries, and each package's version.

It imports none of them.
"""

import csv
import json
import os
import sys
from importlib.metadata import Distribution, distributions
from importlib.util import find_spec


def has_all_its_files(package: Distribution) -> bool:
    root, record = str(package.locate_file("")), (package.read_text("RECORD") or "").splitlines()
    return all(os.access(f"{root}/{row[0]}", os.F_OK) for row in csv.reader(record) if row)


if __name__ == "__main__":
    found = {name: find_spec(name) for name in ("transformers", "tokenizers", "sentencepiece")}
    # Of two copies of a package, the first on the path is the one that is imported.
    packages = [package.metadata for package in distributions()][::-1]
    versions = {package["Name"].lower(): package["Version"] for package in packages if "Name" in package}
    origins = {name: spec.origin for name, spec in found.items() if spec and spec.origin}
    is_whole = "--check-files" not in sys.argv or all(map(has_all_its_files, distributions()))
    print(json.dumps({"origins": origins, "versions": versions, "is_whole": is_whole}))
