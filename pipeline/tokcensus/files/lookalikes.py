"""Finds the file names that transformers takes for a vocabulary, although they only contain such a name.

Where no name in the repo contains `tokenizer.json`, 4.57 and 5 search all its names for `tokenizer.model`
and its kin, and open that in place of the class's own file. So a T5 beside my_tokenizer.model does not load.
"""

import re
from collections.abc import Collection, Iterable

from tokcensus.escaping import storable

_JSON = "tokenizer.json"
# Version 4 takes the first name for a regex, in which the dot is any character.
_SOUGHT = re.compile(r"tokenizer[^/]json|tekken\.json|tokenizer\.model\.*|tiktoken\.model")


def sought_part(path: str) -> str | None:
    return match[0] if (match := _SOUGHT.search(path)) else None


def passes_for_json(path: str) -> bool:
    return len(part := sought_part(path) or "") == len(_JSON) and part.endswith("json")


def lookalikes(own_names: Collection[str], listed_paths: Iterable[str]) -> tuple[str, ...]:
    """Of the paths that a load of this folder lists, one for each way in which they can mislead it."""
    if _JSON in own_names:
        return ()
    by_part = {sought_part(path): storable(path) for path in sorted(listed_paths, reverse=True)}
    found = sorted(path for part, path in by_part.items() if part and part not in own_names)
    # A name that passes for tokenizer.json only stops the search, which matters if that would find something.
    can_find = any(map(sought_part, own_names)) or not all(map(passes_for_json, found))
    return tuple(found) if can_find else ()
