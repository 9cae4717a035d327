"""Finds a vocabulary that lies in the folder under another name than the one that its class looks for."""

import re
from collections.abc import Iterable
from pathlib import Path

from tokcensus.files import names
from tokcensus.sources.sniff import looks_like

# Plain text and tables have nothing but their names to be known by.
_NAMES_LIKE = {
    names.VOCAB_TXT: r".*vocab.*\.txt|vocab",
    names.VOCAB_JSON: r".*vocab.*\.json|encoder\.json",
    names.MERGES: r".*merges.*\.txt|vocab\.bpe",
    names.TOKENIZER_JSON: r"(?!.*config).*token.*\.json",
}
_SENTENCEPIECE_NAME = r".*\.(model|spm|sp)|.*(spiece|sentencepiece|spm).*(?<!\.vocab)"


def misnamed_files(wanted: Iterable[str], listed: Iterable[str], folder: Path | None) -> dict[str, list[str]]:
    """For each `wanted` name, the `listed` files that may be it. In a `folder`, their content counts."""
    listed = sorted(listed)
    found = {name: [other for other in listed if _may_be(name, other, folder)] for name in wanted}
    return {name: others for name, others in found.items() if others and name not in listed}


def _may_be(wanted: str, name: str, folder: Path | None) -> bool:
    is_model = names.is_sentencepiece(wanted)
    if names.is_known(name) and not (is_model and names.is_sentencepiece(name)):
        return False
    if not re.fullmatch(
        _SENTENCEPIECE_NAME if is_model else _NAMES_LIKE.get(wanted, ""), name, re.IGNORECASE
    ):
        return False
    if folder is None:
        return True
    is_recognizable = is_model or wanted == names.TOKENIZER_JSON
    return (folder / name).is_file() and (not is_recognizable or looks_like(wanted, folder / name))
