"""The facts on which files a folder holds, and in what state."""

import msgspec

from tokcensus.files import names
from tokcensus.parse.folder import MISNAMED, Damage, ParsedFolder
from tokcensus.parse.merges import BadMerge, bad_merges


class FileFacts(msgspec.Struct, kw_only=True):
    """Files"""

    files: list[str]
    """The known files in the folder"""
    has_tokenizer: bool
    """False for a folder with a model config and no tokenizer file"""
    has_vocabulary: bool | None
    """Some file holds a vocabulary, whether or not the class reads it"""
    is_single_file: bool
    """One loose file, whose neighbours are unknown"""
    is_readable: bool
    """At least one tokenizer file is undamaged"""
    is_adapter: bool
    """The folder has an adapter_config.json"""
    has_tokenizer_config: bool | None
    """Null if tokenizer_config.json is damaged or unknown, so that no setting is known"""
    has_tokenizer_json: bool | None
    """The folder has a tokenizer.json"""
    has_sentencepiece: bool | None
    """The folder has a SentencePiece model"""
    has_added_tokens_decoder: bool | None
    """tokenizer_config.json numbers the added tokens itself"""
    has_generation_config: bool | None
    """Null if generation_config.json is there but was not read"""
    unfetched_files: list[str]
    """The files that the crawl did not read"""
    has_unread_config: bool
    """config.json was skipped, as with `--no-config`"""
    damage: list[Damage]
    """The files that could not be read: `file`, `cause` and `is_over_limit`"""
    repairs: list[str]
    """Notes on the damage in local files that was undone, in memory, to read their facts"""
    repaired_files: list[Damage]
    """The same as `file` and `cause`, for a folder. A single file is judged as repaired, so it has none"""
    bad_merges: list[BadMerge]
    """Lines of merges.txt that make no merge: `line`, `place`, `text` and `missing_piece`"""
    added_tokens_file_count: int
    """Tokens in added_tokens.json"""


def file_facts(parsed: ParsedFolder) -> FileFacts:
    tokenizer_files = parsed.present.intersection(names.TOKENIZER_FILES)
    generation = names.GENERATION_CONFIG
    is_generation_known = generation not in parsed.unread and not parsed.is_damaged(generation)
    # Beside a tokenizer.json no loader needs them, and checking them takes a tenth of a second.
    merge_lines = [] if parsed.tokenizer_json else parsed.merge_lines
    return FileFacts(
        files=sorted(parsed.present),
        has_tokenizer=bool(tokenizer_files),
        has_vocabulary=parsed.has(*names.VOCABULARY_FILES),
        is_single_file=parsed.is_single,
        is_readable=not all(map(parsed.is_damaged, tokenizer_files or parsed.present)),
        is_adapter=names.ADAPTER_CONFIG in parsed.present,
        has_tokenizer_config=parsed.has(names.TOKENIZER_CONFIG) if parsed.is_config_known else None,
        has_tokenizer_json=parsed.has(names.TOKENIZER_JSON),
        has_sentencepiece=parsed.has(*names.SENTENCEPIECE_FILES),
        has_added_tokens_decoder=parsed.has_decoder if parsed.is_config_known else None,
        has_generation_config=parsed.has(generation) if is_generation_known else None,
        unfetched_files=sorted(parsed.unread),
        has_unread_config=bool(parsed.model.unread),
        damage=parsed.damage,
        repairs=list(map(_repair_note, parsed.repairs)),
        repaired_files=[] if parsed.is_single else parsed.repairs,
        bad_merges=bad_merges(merge_lines, parsed.vocabularies.get(names.VOCAB_JSON)),
        added_tokens_file_count=len(parsed.added_tokens),
    )


def _repair_note(damage: Damage) -> str:
    if damage.cause.startswith(MISNAMED):
        return f"{damage.file}: {damage.cause}; transformers would not find it"
    undone = damage.cause.removeprefix("it has ")
    return f"{damage.file}: repaired {undone}; transformers would refuse it as saved"
