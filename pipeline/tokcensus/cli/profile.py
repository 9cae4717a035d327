"""The command that records a release profile."""

import re
from pathlib import Path
from typing import Annotated

import typer

from tokcensus.cli.output import say, warn
from tokcensus.errors import TokcensusError


def profile(
    version: Annotated[str, typer.Argument(help="A release of transformers, such as 4.44 or 5.27.1.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="[default: the package's own profiles]")
    ] = None,
) -> None:
    """Record what a release of transformers does with every class and model type. It takes minutes."""
    from tokcensus.builds.environments import prepare
    from tokcensus.profiles.fields import FIELDS_FOLDER, encode_fields
    from tokcensus.profiles.profile import FOLDER, encode_profile
    from tokcensus.profiles.recorder.record import record_profile
    from tokcensus.profiles.recorder.record_fields import record_fields
    from tokcensus.store.parts import write_atomically

    if not re.fullmatch(r"\d+\.\d+(\.\d+)?", version):
        raise TokcensusError(f"a profile is of a release, such as 4.44 or 5.27.1, not of {version!r}")
    warn(f"Probing transformers {version}")
    build = prepare(version)
    recorded = record_profile(build)
    fields = record_fields(build, recorded.classes, recorded.model_types)
    path = (out or FOLDER) / f"{recorded.release}.json"
    write_atomically(path.parent / FIELDS_FOLDER.name / path.name, encode_fields(fields))
    write_atomically(path, encode_profile(recorded))
    say(f"Wrote {len(recorded.classes)} classes and {len(recorded.model_types)} model types to {path}")
