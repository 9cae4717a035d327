"""Which files make a tokenizer, and which folders of a repo hold one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from tokcensus.files.lookalikes import sought_part
from tokcensus.profiles.profile import profiles

TOKENIZER_CONFIG = "tokenizer_config.json"
SPECIAL_TOKENS_MAP = "special_tokens_map.json"
ADDED_TOKENS = "added_tokens.json"
TOKENIZER_JSON = "tokenizer.json"
SPIECE_MODEL = "spiece.model"
SENTENCEPIECE_BPE_MODEL = "sentencepiece.bpe.model"
TOKENIZER_MODEL = "tokenizer.model"
VOCAB_JSON = "vocab.json"
VOCAB_TXT = "vocab.txt"
MERGES = "merges.txt"
CHAT_TEMPLATE = "chat_template.jinja"
CHAT_TEMPLATE_FOLDER = "additional_chat_templates"

MODEL_CONFIG = "config.json"
GENERATION_CONFIG = "generation_config.json"
PREPROCESSOR_CONFIG = "preprocessor_config.json"
ADAPTER_CONFIG = "adapter_config.json"
# Stands for the config.json in the text_encoder_N/ beside a diffusers tokenizer_N/.
TEXT_ENCODER_CONFIG = "text_encoder/config.json"
# A diffusers pipeline names the class of each of its subfolders here.
MODEL_INDEX = "model_index.json"
# Where `fix --in-place` keeps the files that it replaces.
BACKUP_FOLDER = ".tokcensus-backup"


def is_sentencepiece(name: str) -> bool:
    return name.endswith((".model", ".spm"))


# Whatever else a profiled class reads, such as Marian's source.spm.
CLASS_FILES = sorted(
    {name for p in profiles() for c in p.classes.values() if c.is_probed for name in c.files}
)
# Those of FSMT and MyT5, which no profile covers.
CLASS_FILES += ["byte_maps.json", "vocab-src.json", "vocab-tgt.json"]
FOREIGN_VOCABULARIES = ("tekken.json", "tiktoken.model")
SENTENCEPIECE_FILES = tuple(
    dict.fromkeys(
        [SPIECE_MODEL, SENTENCEPIECE_BPE_MODEL, TOKENIZER_MODEL, *filter(is_sentencepiece, CLASS_FILES)]
    )
)
VOCABULARY_FILES = (TOKENIZER_JSON, *SENTENCEPIECE_FILES, VOCAB_JSON, VOCAB_TXT)
SETTINGS_FILES = (TOKENIZER_CONFIG, SPECIAL_TOKENS_MAP, ADDED_TOKENS)
# Any one of these makes its folder a tokenizer.
TOKENIZER_FILES = (*SETTINGS_FILES, *VOCABULARY_FILES)
CONFIG_FILES = (MODEL_CONFIG, TEXT_ENCODER_CONFIG)
MODEL_FILES = (*CONFIG_FILES, GENERATION_CONFIG, PREPROCESSOR_CONFIG)
# What these hold tells one tokenizer from another.
DEFINING_FILES = frozenset({*TOKENIZER_FILES, *CLASS_FILES, *FOREIGN_VOCABULARIES, CHAT_TEMPLATE})
KNOWN_FILES = DEFINING_FILES | {*MODEL_FILES, ADAPTER_CONFIG}

# Named chat templates, and the files for some releases only: `fast_tokenizer_files` lists tokenizer.4.0.json,
# and `configuration_files` lists config.4.0.json.
_FREELY_NAMED = re.compile(
    rf"{CHAT_TEMPLATE_FOLDER}/[^/\\:\0]{{1,200}}\.jinja|(tokenizer|config)\.v?\d[\w.]{{0,40}}\.json", re.ASCII
)
_PIPELINE_TOKENIZER = re.compile(r"(^|/)(\w+_)?tokenizer(_\w+)?$")
_CHECKPOINT = re.compile(r"(?:^|/)(?:(?:tmp-)?checkpoint[-_](\d{1,18})|last-checkpoint)(?=/|$)")


def is_defining(name: str) -> bool:
    return name in DEFINING_FILES or _FREELY_NAMED.fullmatch(name) is not None


def is_known(name: str) -> bool:
    return name in KNOWN_FILES or is_defining(name)


def is_loaded(name: str) -> bool:
    """Whether loading the tokenizer may open it."""
    return name == MODEL_CONFIG or is_defining(name)


def split_path(path: str) -> tuple[str, str]:
    """A file's tokenizer folder, and its name from there."""
    folder, _, name = path.rpartition("/")
    if name.endswith(".jinja"):
        outer, _, inner = folder.rpartition("/")
        if inner == CHAT_TEMPLATE_FOLDER:
            return outer, f"{inner}/{name}"
    return folder, name


def is_of_interest(path: str) -> bool:
    """Whether this file of a repo can bear on how one of its tokenizers loads."""
    name = split_path(path)[1]
    return is_known(name) or name == MODEL_INDEX or sought_part(path) is not None


def model_index_path(folder: str) -> str | None:
    """Where the pipeline would have its index, if this folder is one of its components."""
    parent, slash, _ = folder.rpartition("/")
    return f"{parent}{slash}{MODEL_INDEX}" if folder else None


def listed_by_load(folder: str, paths: Collection[str], pipeline_class: str | None) -> list[str]:
    """transformers lists the whole repo, but diffusers hands it the one folder."""
    return [path for path in paths if not pipeline_class or path.rpartition("/")[0] == folder]


def text_encoder_path(folder: str) -> str | None:
    """Where a diffusers pipeline keeps the config of the model that this folder's tokenizer feeds."""
    if not _PIPELINE_TOKENIZER.search(folder):
        return None
    parent, slash, name = folder.rpartition("/")
    return f"{parent}{slash}{name.replace('tokenizer', 'text_encoder')}/{MODEL_CONFIG}"


def tokenizer_folders(paths: Collection[str]) -> dict[str, dict[str, str]]:
    """For each folder that holds a tokenizer: the path of each known file, by its name."""
    folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path in paths:
        folder, name = split_path(path)
        if is_known(name):
            folders[folder][name] = path
    found = {
        folder: files
        for folder, files in sorted(folders.items())
        if not files.keys().isdisjoint(TOKENIZER_FILES)
    }
    for folder, files in found.items():
        encoder = text_encoder_path(folder)
        if encoder is not None and encoder in paths:
            files[TEXT_ENCODER_CONFIG] = encoder
    return found


def judged_folders(paths: Collection[str]) -> dict[str, dict[str, str]]:
    """The tokenizers; failing those, a model at the root, for which AutoTokenizer may make up a stub."""
    root = {path: path for path in paths if path in KNOWN_FILES and path != TEXT_ENCODER_CONFIG}
    return tokenizer_folders(paths) or ({"": root} if MODEL_CONFIG in root else {})


def checkpoint_copies(folders: Iterable[str]) -> set[str]:
    """Checkpoints to leave out of shares: all of a run's, or all but its last if it saved nothing else."""
    runs: defaultdict[str, dict[str, int]] = defaultdict(dict)
    finals = set()
    for folder in folders:
        if match := _CHECKPOINT.search(folder):
            runs[folder[: match.start()]][folder] = int(match[1] or 10**18)
        else:
            finals.add(folder)
    beside_finals = {folder.rpartition("/")[0] for folder in finals}
    copies = set()
    for run, steps in runs.items():
        parts = run.split("/")
        has_final = run in beside_finals or any(
            "/".join(parts[:depth]) in finals for depth in range(len(parts) + 1)
        )
        last_step = max(steps.values())
        copies |= {folder for folder, step in steps.items() if has_final or step < last_step}
    return copies
