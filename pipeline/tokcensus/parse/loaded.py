"""A folder as the two major versions of transformers would load it."""

from dataclasses import dataclass

from tokcensus.files import names
from tokcensus.files.json_text import as_int
from tokcensus.parse.family import family_and_variant
from tokcensus.parse.ids import Layout, as_written, lay_out
from tokcensus.parse.loaders import GENERIC, T5, XLM_ROBERTA, Loader, declared_class, loader_v4, loader_v5
from tokcensus.parse.saved import Saved
from tokcensus.parse.settings import NEW_LIST

_CLASS_OF_FILE = {names.SPIECE_MODEL: T5, names.SENTENCEPIECE_BPE_MODEL: XLM_ROBERTA}


@dataclass(frozen=True)
class Loaded:
    saved: Saved
    v4: Loader
    v5: Loader
    # The ids that the facts report: v4's where it can read the files, else v5's, else as written.
    loader: Loader
    layout: Layout
    family: str
    variant: str


def load(saved: Saved) -> Loaded:
    v4, v5 = loader_v4(saved), loader_v5(saved)
    is_for_v5 = (
        not isinstance(saved.config.values.get(NEW_LIST, {}), dict) or declared_class(saved) == GENERIC
    )
    for loader in ((v5, v4) if is_for_v5 else (v4, v5)) + (_fallback_loader(saved, v4),):
        if layout := lay_out(saved, loader):
            break
    else:
        only_v5_reads_json = v5.vocabulary_files == (names.TOKENIZER_JSON,) != v4.vocabulary_files
        loader = v5 if is_for_v5 or only_v5_reads_json else v4
        layout = as_written(saved, loader)
    return Loaded(saved, v4, v5, loader, layout, *family_and_variant(saved, layout))


def _fallback_loader(saved: Saved, v4: Loader) -> Loader:
    """Where AutoTokenizer finds no class, the vocabulary file's name shows which one saved it."""
    file = next((name for name in names.VOCABULARY_FILES if name in saved.present), None)
    is_classless = v4.tokenizer_class is None or (saved.is_single and file is not None)
    if file is None or not (is_classless or file == names.TOKENIZER_JSON):
        return Loader(None, (), True, 0, None, [])
    declared = as_int(saved.config.values.get("extra_ids")) or 0
    return Loader(_CLASS_OF_FILE.get(file), (file,), True, max(declared, 0), None, v4.appended)
