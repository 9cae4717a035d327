"""Tells from config.json whether a model is given pairs of texts, so that a repair must keep those too."""

import re
from contextlib import suppress

from tokcensus.files import names
from tokcensus.files.json_text import UnreadableError, as_list
from tokcensus.fix.edits import Files, document
from tokcensus.parse.model_info import read_model_file

_TAKES_PAIRS = re.compile(
    r"SequenceClassification|QuestionAnswering|MultipleChoice|NextSentence|PreTraining|Rank"
)


def takes_pairs(files: Files) -> bool | None:
    """None where the config does not say: a bare encoder may be a cross-encoder's."""
    with suppress(UnreadableError):
        config = document(files, names.MODEL_CONFIG)
        if architectures := as_list(config.get("architectures")):
            if any(_TAKES_PAIRS.search(str(name)) for name in architectures):
                return True
            return False if read_model_file(config).may_generate else None
    return None
