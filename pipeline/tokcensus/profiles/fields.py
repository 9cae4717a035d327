"""What each release takes for the fields of the config files. It is large, so it is read only on demand."""

import functools

import msgspec

from tokcensus.profiles.profile import FOLDER, profiles

FIELDS_FOLDER = FOLDER / "fields"


class ConfigClass(msgspec.Struct, frozen=True, omit_defaults=True):
    # The fields whose type is checked, under the JSON kinds that they take; each joined with spaces.
    kinds: dict[str, str] = {}
    # The class of each nested config; None where that config names its own model type.
    parts: dict[str, str | None] = {}


class Fields(msgspec.Struct, frozen=True):
    # The special tokens that a class lists unasked.
    default_lists: dict[str, list[str]]
    # The config class of each model type, and under "" that of any other. Empty if no type is checked.
    model_types: dict[str, str]
    # Each a ConfigClass, left undecoded until it is needed.
    classes: dict[str, msgspec.Raw]


@functools.cache
def fields(release: str) -> Fields:
    """A profile is of use without this file; no value is then known to be refused."""
    path = FIELDS_FOLDER / f"{release}.json"
    return msgspec.json.decode(path.read_bytes(), type=Fields) if path.exists() else Fields({}, {}, {})


@functools.cache
def config_class(release: str, name: str) -> tuple[dict[str, list[str]], dict[str, str | None]]:
    """The kinds that each field takes, and the class's parts."""
    found = msgspec.json.decode(fields(release).classes[name], type=ConfigClass)
    return {key: kinds.split() for kinds, keys in found.kinds.items() for key in keys.split()}, found.parts


def all_fields() -> list[Fields]:
    return [fields(profile.release) for profile in profiles()]


def encode_fields(recorded: Fields) -> bytes:
    """One line for each entry, so that a diff between two releases can be read."""

    def lines(table: dict[str, object]) -> bytes:
        return b",\n".join(msgspec.json.encode({key: table[key]})[1:-1] for key in sorted(table))

    tables = msgspec.structs.asdict(recorded).items()
    return b"{\n%b\n}\n" % b",\n".join(b'"%b": {\n%b\n}' % (name.encode(), lines(t)) for name, t in tables)
