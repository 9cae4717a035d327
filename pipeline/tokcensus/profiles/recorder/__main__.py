"""Records the profile of a release of transformers. It takes a few minutes."""

import argparse
import re
from pathlib import Path

from tokcensus.builds.environments import prepare
from tokcensus.errors import TokcensusError
from tokcensus.escaping import visible
from tokcensus.profiles.profile import FOLDER, encode_profile
from tokcensus.profiles.recorder.record import record_profile
from tokcensus.store.parts import write_atomically


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tokcensus.profiles.recorder", description=__doc__)
    parser.add_argument(
        "version", metavar="VERSION", help="a release of transformers, such as 4.44 or 5.27.1"
    )
    parser.add_argument("--out", type=Path, default=FOLDER, metavar="DIR", help="default: the package itself")
    options = parser.parse_args()
    if not re.fullmatch(r"\d+\.\d+(\.\d+)?", options.version):
        parser.error(f"VERSION must be a release, such as 4.44 or 5.27.1, not {options.version!r}")
    try:
        profile = record_profile(prepare(options.version))
        path = options.out / f"{profile.release}.json"
        write_atomically(path, encode_profile(profile))
    except (TokcensusError, OSError) as error:
        parser.exit(2, f"{visible(str(error))}\n")
    print(f"Wrote {len(profile.classes)} classes and {len(profile.model_types)} model types to {path}")


if __name__ == "__main__":
    main()
