"""Prints where this Python finds transformers and its libraries, and each package's version.

It imports none of them.
"""

import json
from importlib.metadata import distributions
from importlib.util import find_spec

if __name__ == "__main__":
    found = {name: find_spec(name) for name in ("transformers", "tokenizers", "sentencepiece")}
    # Of two copies of a package, the first on the path is the one that is imported.
    packages = [package.metadata for package in distributions()][::-1]
    versions = {package["Name"].lower(): package["Version"] for package in packages if "Name" in package}
    origins = {name: spec.origin for name, spec in found.items() if spec and spec.origin}
    print(json.dumps({"origins": origins, "versions": versions}))
