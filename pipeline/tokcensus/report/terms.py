"""Defines the report's terms, each beside the headline that first uses it."""

from tokcensus.escaping import shortened
from tokcensus.query.survey import Survey

# For a crawl that has no example of its own.
_WELL_KNOWN = {
    "reversed": ("the original T5", ["32099", "32000"]),
    "custom": ("a Donut for receipts", ["<s_total>"]),
}


def definitions(survey: Survey) -> dict[str, str]:
    """The text that explains each headline's terms, by the name of its question."""
    examples = _WELL_KNOWN | {
        row["term"]: (shortened(row["tokenizer"], 60), [shortened(text, 40) for text in row["shown"]])
        for row in survey.lookup("term_examples")
    }
    (t5, (first_id, last_id)), (tagged, (token,)) = examples["reversed"], examples["custom"]
    return {
        "extra_ids": "A sentinel is a placeholder token such as <extra_id_0>, which stands for a masked span "
        "in T5. The setting extra_ids declares how many there are.",
        "sentinel_order": "Reversed means that ids fall as the number rises, which is T5's norm. "
        f"In {t5}, <extra_id_0> is {first_id} and the last sentinel is {last_id}.",
        "tag_purposes": f"A custom tag or token is one that the tokenizer's base lacks, "
        f"such as {token} in {tagged}.",
        "upgrade_effects": "To break is to work under the first release only. Ordinary text is prose in a "
        "language that the vocabulary serves. Edge cases are white space, code, rare characters and added "
        "tokens. A tie is a choice between equally good splits.",
    }
