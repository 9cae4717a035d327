"""Opens an export of format 1, whose tables cannot be derived again."""

from pathlib import Path

from tokcensus.query.catalog import script
from tokcensus.query.sql import Connection, create_view

# older/export_tables.sql makes today's tables from these.
_ADAPTED = ("placements", "crawled", "input_examples", "inputs", "predictions", "rule_results")
# Later exports list their rules themselves.
FORMAT_1_RULES = """
ACCENTS_STRIPPED ADDED_TOKENS_CHANGE ADDED_TOKEN_CASE_FOLDED ADDED_TOKEN_READ_AS_BYTES
ADDED_TOKEN_SPLITS_WORDS ADDED_TOKEN_STRIPS_SPACES ADDED_TOKEN_TAKES_SPACES ASCII_NOT_SPELLED
BAD_CONFIG_VALUE BAD_MERGES BAD_TOKENIZER_JSON BAD_TYPE BOS_EOS_CHANGE BPE_UNDER_T5_CLASS BYT5_OLD_ADDED
BYTE_FALLBACK_DROPPED CASED_VOCABULARY_FOLDED CLASS_V5_ONLY COUNT_MISMATCH DECODER_MISMATCH
DONUT_TAGS_NOT_SAVED EOS_NOT_A_STOP_ID EXTRA_IDS_DIFFER EXTRA_SPECIAL_LIST IDS_DISAGREE ID_BEYOND_VOCAB
ID_GAP ID_TAKEN LIST_WITHOUT_SENTINELS MAP_DICT_ENTRIES MAX_LENGTH_FLOAT MAX_LENGTH_NOT_A_NUMBER
MISSING_STEP MODEL_REBUILT NEW_METASPACE NO_CLASS NO_VOCABULARY OLD_ADDED_TOKENS OVER_LIMIT PAIRED_MERGES
PREFIX_SPACE_NO_SPM REGEX_AS_STRING RESERVED_KEY SENTINELS_ALIAS_WORDS SENTINELS_DOUBLED SENTINELS_INVENTED
SENTINELS_NOT_LAST SENTINELS_PIECES_ONLY SENTINELS_SCRAMBLED SPACE_MARK_NOT_WRITTEN SPARE_TOKEN_BEYOND_VOCAB
SPECIAL_ID_DIFFERS SPECIAL_TOKEN_NOT_A_PIECE SPM_WORD_MODEL STALE_PATH STALE_TEMPLATE_ID
START_ID_NOT_IN_GENERATION START_ID_OUT_OF_RANGE STEPS_REBUILT STUB_VOCABULARY TAGS_SPECIAL TAG_CASE_CLASH
TAG_CLOSE_ONLY TAG_KEY_ANGLE TAG_NEAR_DUPLICATE TEMPLATE_IGNORES_CONFIG TOKENS_ONLY_IN_ADDED_TOKENS
TOKENS_ONLY_IN_JSON UNCASED_VOCABULARY_NOT_FOLDED UNKNOWN_CLASS UNREADABLE V5_NEEDS_TOKENIZER_JSON
V5_REBUILDS
"""


def create_format_1_views(connection: Connection, tables: dict[str, Path]) -> None:
    for table, path in tables.items():
        create_view(connection, f"old_{table}" if table in _ADAPTED else table, [path])
    connection.execute(script("older/export_tables"))
    connection.execute(script("older/loads"))
    connection.execute("CREATE VIEW input_observations AS FROM older_observations")
    connection.execute(script("observed/outcomes"))
    connection.execute(script("older/export_loads"))
    connection.execute(script("keep/9_schemas"))


def adapt_format_1_changes(connection: Connection, path: Path) -> None:
    create_view(connection, "old_changes", [path])
    connection.execute(script("older/export_changes"))
