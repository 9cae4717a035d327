"""Finds the steps of tokenizer.json that cannot be built, or do not do what they seem to."""

import re

import msgspec

from tokcensus.files import names
from tokcensus.files.json_text import JsonObject, as_object
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.normalizing import built_step
from tokcensus.parse.steps import SEQUENCE_KEYS, steps_of
from tokcensus.parse.values import Evidence, as_name, quoted

# Syntax that only makes sense in a regex. A bare "|", "+" or "[UNK]" may be meant as it stands.
_REGEX_SYNTAX = re.compile(
    r"\\[dDsSwW](?![a-z])|\\[pP]\{|\(\?[:=!<i]"  # \d, \p{L}, (?: but not LaTeX's \sum
    r"|\[\^|\[[^][]{0,40}\w-\w"  # [^x], [a-z]
    r"|\{\d+,\d*\}|[])][+*]|\.[+*]"  # repeats
    r"|^\s\+$|^\^\S|^[\w']+(\|[\w']+)+$"  # " +", an anchor, a|b
    r"|^\[(?!\.+\])[^\w\s]{2,}\]$"  # [.,!?] but not [...]
)
_MOST_STEPS = 200


class StepFacts(msgspec.Struct, kw_only=True):
    """Faulty steps in tokenizer.json"""

    refused_steps: list[Evidence] | None = None
    """Steps that the `tokenizers` library cannot build"""
    literal_regexes: list[Evidence] | None = None
    """Patterns with the syntax of a regex that are saved as a `String`"""


def step_facts(parsed: ParsedFolder) -> StepFacts:
    if parsed.has(names.TOKENIZER_JSON) is False:
        return StepFacts(refused_steps=[], literal_regexes=[])
    if parsed.tokenizer_json is None or (parts := parsed.tokenizer_json.parts) is None:
        return StepFacts()
    steps = [(part, step) for part, value in parts.items() for step in steps_of(value)[:_MOST_STEPS]]
    refused = [(part, value) for part, value in parts.items() if not isinstance(value, dict | None)]
    refused += ((part, step) for part, step in steps if _is_refused(part, step))
    return StepFacts(
        refused_steps=[
            Evidence(names.TOKENIZER_JSON, part, quoted(step), "a step that the tokenizers library can build")
            for part, step in refused
        ],
        literal_regexes=[
            Evidence(names.TOKENIZER_JSON, f"{part}.pattern.String", pattern, "a Regex")
            for part, step in steps
            if (pattern := as_name(as_object(step.get("pattern")).get("String")))
            and _REGEX_SYNTAX.search(pattern)
        ],
    )


def _is_refused(part: str, step: JsonObject) -> bool:
    # A Sequence's steps are built one by one.
    return step.keys().isdisjoint(SEQUENCE_KEYS) and built_step(part, step) is None
