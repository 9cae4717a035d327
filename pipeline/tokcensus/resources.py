"""Finds the SQL and the checked-in inputs, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def resource(relative_path: str) -> Path:
    bundled = _PACKAGE / relative_path
    return bundled if bundled.exists() else _PACKAGE.parents[1] / relative_path
