"""Sorts the files of several repairs by the folder that they go to."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tokcensus.files import names
from tokcensus.fix.edits import INDEX_ABOVE, Files, document, with_values, without_index
from tokcensus.fix.outcome import Repair


class Destination(NamedTuple):
    old: Files
    new: Files


def destinations(repairs: Sequence[Repair], folder_of: Callable[[Repair], Path]) -> dict[Path, Destination]:
    """A pipeline's index comes after its tokenizers, with the entry of each."""
    found = {
        folder_of(repair): Destination(without_index(repair.subject.files), without_index(repair.files))
        for repair in repairs
    }
    for repair in repairs:
        if INDEX_ABOVE not in repair.files or not repair.subject.has_index_within:
            continue
        index = {names.MODEL_INDEX: repair.subject.files[INDEX_ABOVE]}
        parent, component = Path(os.path.normpath(folder_of(repair) / "..")), repair.subject.component
        old, new = found.get(parent, Destination({}, {}))
        old, new = old | index, index | new
        if INDEX_ABOVE in repair.changed_names:
            new = with_values(
                new, {component: document(repair.files, INDEX_ABOVE)[component]}, names.MODEL_INDEX
            )
        found[parent] = Destination(old, new)
    return found
