"""A folder as each release would load it, with the one layout of ids that the facts report."""

from dataclasses import dataclass, replace

from tokcensus.files import names
from tokcensus.files.json_text import as_int
from tokcensus.load.choice import Choice
from tokcensus.load.family import family_and_variant
from tokcensus.load.ids import Layout, as_written, lay_out
from tokcensus.load.loader import Loader, current_loaders, make_loader
from tokcensus.load.source import VocabularySource
from tokcensus.parse.saved import Saved
from tokcensus.parse.settings import NEW_LIST
from tokcensus.releases.profile import profiles

# Where AutoTokenizer finds no class, the vocabulary file's name shows which one saved it.
CLASS_OF_FILE = {
    names.SPIECE_MODEL: "T5Tokenizer",
    names.SENTENCEPIECE_BPE_MODEL: "XLMRobertaTokenizer",
    names.VOCAB_JSON: "GPT2Tokenizer",
    names.VOCAB_TXT: "BertTokenizer",
}


@dataclass(frozen=True)
class Loaded:
    saved: Saved
    # One for each release.
    loaders: tuple[Loader, ...]
    # The one whose ids the facts report.
    loader: Loader
    layout: Layout
    family: str
    variant: str


def load(saved: Saved) -> Loaded:
    loaders = tuple(make_loader(saved, profile) for profile in profiles())
    current = current_loaders(loaders)
    # The oldest that can read the files comes first, since it is the likeliest to have saved them.
    current.sort(key=lambda loader: _is_too_old(saved, loader))
    for loader in [*current, *_guessed_loader(saved, current[0])]:
        if layout := lay_out(saved, loader):
            break
        if saved.tokenizer_json and names.TOKENIZER_JSON in loader.source.files:
            layout = as_written(saved, loader)  # only its ends were read
            break
    else:
        loader = current[0]
        layout = as_written(saved, loader)
    return Loaded(saved, loaders, loader, layout, *family_and_variant(saved, layout))


def _is_too_old(saved: Saved, loader: Loader) -> bool:
    has_new_list = not isinstance(saved.config.values.get(NEW_LIST, {}), dict)
    return loader.choice.basis == "unknown class" or (has_new_list and not loader.profile.reads_new_list)


def _guessed_loader(saved: Saved, first: Loader) -> list[Loader]:
    file = next((name for name in names.VOCABULARY_FILES if name in saved.present), None)
    if file == names.TOKENIZER_JSON:
        traits = first.profile.classes[first.profile.generic_class]
        return [replace(first, traits=traits, source=VocabularySource((file,)))]
    if file is None or not (first.choice.basis == "no class" or saved.is_single):
        return []
    name = first.profile.class_names[CLASS_OF_FILE.get(file, "LlamaTokenizer")]
    guess = make_loader(saved, first.profile, Choice(name, None))
    extra_ids = max(as_int(saved.config.values.get("extra_ids")) or 0, 0) if guess.is_t5 else 0
    return [replace(guess, source=VocabularySource((file,)), extra_ids=extra_ids, appended=first.appended)]
