"""Tells when a load here says nothing about the load that the user's program makes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from tokcensus.escaping import shortened
from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError, as_list, is_lfs_pointer, load_object
from tokcensus.files.model_index import why_class_is_unavailable

REMOTE_CODE = "it names tokenizer code of its own, and remote code is never run"


class Doubts(NamedTuple):
    """Reasons why a load here says nothing, each None if there is none."""

    # Whatever a load gives.
    always: str | None
    # If it fails or gives a stub.
    if_it_fails: str | None


def find_doubts(
    files: Mapping[str, bytes],
    pipeline_class: str | None,
    has_remote_code: bool,
    withheld_paths: Sequence[str] = (),
) -> Doubts:
    """Looks for them in the files. `withheld_paths` are the keys that `lay_out` gave."""
    pointers = [name for name, data in sorted(files.items()) if is_lfs_pointer(data)]
    # A pointer is no JSON and no SentencePiece model, so a load that works has done without it.
    # But it does pass for a template, a list of words or merges.
    as_text = [name for name in pointers if not (name.endswith(".json") or names.is_sentencepiece(name))]
    outside = [
        f"{shortened(key, 60)} names a file outside the folder, which is not read" for key in withheld_paths
    ]
    return Doubts(
        why_class_is_unavailable(pipeline_class) or _pointer_doubt(as_text) or _unknown_file_doubt(files),
        _pointer_doubt(pointers) or (REMOTE_CODE if has_remote_code else next(iter(outside), None)),
    )


def _pointer_doubt(pointers: list[str]) -> str | None:
    return f"{pointers[0]} is a Git LFS pointer; run `git lfs pull`" if pointers else None


def _unknown_file_doubt(files: Mapping[str, bytes]) -> str | None:
    lists = {names.TOKENIZER_CONFIG: "fast_tokenizer_files", names.MODEL_CONFIG: "configuration_files"}
    for file, key in lists.items():
        with suppress(UnreadableError):
            listed = (
                as_list(load_object(files[file]).get(key)) if key.encode() in files.get(file, b"") else []
            )
            if not all(names.is_loaded(str(name)) for name in listed):
                return f"{key} lists a file in another folder, or with a name that is not collected"
    return None
