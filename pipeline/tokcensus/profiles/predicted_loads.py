"""Predicts how each profiled release loads a folder, and picks the release whose ids the facts report."""

from dataclasses import dataclass, replace

from tokcensus.facts.family import family_and_variant
from tokcensus.files import names
from tokcensus.files.json_text import as_int
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.settings import NEW_LIST
from tokcensus.profiles.class_choice import ClassChoice
from tokcensus.profiles.id_replay import IdLayout, ids_as_written, replay_ids
from tokcensus.profiles.loader import Loader, current_loaders, make_loader
from tokcensus.profiles.profile import profiles
from tokcensus.profiles.vocabulary_source import VocabularySource

# Where AutoTokenizer finds no class, the vocabulary file's name shows which one saved it.
CLASS_OF_FILE = {
    names.SPIECE_MODEL: "T5Tokenizer",
    names.SENTENCEPIECE_BPE_MODEL: "XLMRobertaTokenizer",
    names.VOCAB_JSON: "GPT2Tokenizer",
    names.VOCAB_TXT: "BertTokenizer",
}


@dataclass(frozen=True)
class PredictedLoads:
    parsed: ParsedFolder
    # One for each release.
    loaders: tuple[Loader, ...]
    # The one whose ids the facts report.
    loader: Loader
    layout: IdLayout
    family: str
    variant: str


def predict_loads(parsed: ParsedFolder) -> PredictedLoads:
    loaders = tuple(make_loader(parsed, profile) for profile in profiles())
    current = current_loaders(loaders)
    # The oldest that can read the files comes first, since it is the likeliest to have saved them.
    current.sort(key=lambda loader: _is_too_old(parsed, loader))
    for loader in [*current, *_guessed_loader(parsed, current[0])]:
        if layout := replay_ids(parsed, loader):
            break
        if parsed.tokenizer_json and names.TOKENIZER_JSON in loader.source.files:
            layout = ids_as_written(parsed, loader)  # only its ends were read
            break
    else:
        loader = current[0]
        layout = ids_as_written(parsed, loader)
    return PredictedLoads(parsed, loaders, loader, layout, *family_and_variant(parsed, layout))


def _is_too_old(parsed: ParsedFolder, loader: Loader) -> bool:
    has_new_list = not isinstance(parsed.config.values.get(NEW_LIST, {}), dict)
    return loader.choice.basis == "unknown class" or (has_new_list and not loader.profile.reads_new_list)


def _guessed_loader(parsed: ParsedFolder, first: Loader) -> list[Loader]:
    """A loader for the vocabulary file at hand, so that a folder that no release loads still has ids."""
    file = next((name for name in names.VOCABULARY_FILES if name in parsed.present), None)
    if file == names.TOKENIZER_JSON:
        traits = first.profile.classes[first.profile.generic_class]
        return [replace(first, traits=traits, source=VocabularySource((file,)))]
    if file is None or not (first.choice.basis == "no class" or parsed.is_single):
        return []
    name = first.profile.class_names[CLASS_OF_FILE.get(file, "LlamaTokenizer")]
    guess = make_loader(parsed, first.profile, ClassChoice(name, None))
    extra_ids = max(as_int(parsed.config.values.get("extra_ids")) or 0, 0) if guess.is_t5 else 0
    return [replace(guess, source=VocabularySource((file,)), extra_ids=extra_ids, appended=first.appended)]
