"""Prints where this Python finds transformers, and the version of each package. It imports none of them."""

import json
from importlib.metadata import distributions
from importlib.util import find_spec

if __name__ == "__main__":
    found = find_spec("transformers")
    # Of two copies of a package, the first on the path is the one that is imported.
    packages = [package.metadata for package in distributions()][::-1]
    versions = {package["Name"].lower(): package["Version"] for package in packages if "Name" in package}
    print(json.dumps({"origin": found and found.origin, "versions": versions}))
