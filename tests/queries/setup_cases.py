"""Faults in the set-up of training, chat and other readers, each beside a healthy twin."""

from tests.helpers import CONFIG, JSON, MODEL, edited
from tests.queries.pipelines import BYTES, opening_with, unigram, with_model, with_rows
from tests.queries.silent_cases import HARMS, Harm
from tokcensus.demo.builders import UNSET_MAX_LENGTH, token_object

TURNS = "{% for m in messages %}{{ m.content }}{% endfor %}"
OPENED = edited(edited(BYTES, JSON, post_processor=opening_with("<|end|>", 0)), CONFIG, bos_token="<|end|>")
PADDING = {
    "direction": "Right",
    "pad_to_multiple_of": None,
    "pad_id": 0,
    "pad_type_id": 0,
    "pad_token": "<pad>",
}
TRUNCATION = {"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0}


def limited(length, model_type="clip_text_model"):
    model = {"model_type": model_type, "max_position_embeddings": 77}
    return edited(BYTES, CONFIG, model_max_length=length) | {MODEL: model}


def naming_eos(token):
    return edited(edited(with_rows(BYTES, 261), MODEL, eos_token_id=1), CONFIG, eos_token=token)


def with_two_spaces(*, is_added):
    """As in GPT-NeoX, the added token has the id of a piece that no merge makes."""
    files = with_model(BYTES, vocab=BYTES[JSON]["model"]["vocab"] | {"  ": 261})
    added = [{"id": 261, **token_object("  ", False)}] * is_added
    return edited(files, JSON, added_tokens=[*files[JSON]["added_tokens"], *added])


CURRENT_HARMS = HARMS | {
    **{
        f"a template that starts with {start}": Harm(
            *("BOS_DOUBLED", "info"),
            *(edited(OPENED, CONFIG, chat_template=first + TURNS) for first in (start, f"{{# {start} #}}")),
            *("b", "chat input", "<|end|> <|end|> b", "<|end|> b"),
        )
        for start in ("{{ bos_token }}", "<|end|>")
    },
    "padding with the eos token": Harm(
        *("PAD_IS_EOS", "info", edited(BYTES, CONFIG, pad_token="<|turn|>"), BYTES),
        *("b<|turn|>", "last label", -100, 1),
    ),
    "saved padding": Harm(
        *("SAVED_PADDING", "info"),
        *(unigram(padding=PADDING | {"strategy": how}) for how in ({"Fixed": 4}, "BatchLongest")),
        *("b", "input by the file", "▁ b <pad> <pad>", "▁ b"),
    ),
    "saved truncation": Harm(
        *("SAVED_TRUNCATION", "info", unigram(truncation=TRUNCATION), unigram()),
        *("abc", "input by the file", "▁ a", "▁ a b c"),
    ),
    "spaces are cleaned up": Harm(
        *("DECODING_DROPS_SPACES", "info"),
        *(edited(unigram("?"), CONFIG, clean_up_tokenization_spaces=is_on) for is_on in (True, False)),
        *("a ? ?", "decoded", "a??", "a ? ?"),
    ),
    "CLIP with no limit": Harm(
        *("MAX_LENGTH_BEYOND_POSITIONS", "warning", limited(UNSET_MAX_LENGTH), limited(77)),
        *("b", "padded length", "overflow", 77),
    ),
    "a limit beyond the positions": Harm(
        *("MAX_LENGTH_BEYOND_POSITIONS", "warning", limited(77, "roberta"), limited(75, "roberta")),
        *("b", "padded length", 77, 75),
    ),
    "an eos token of another model": Harm(
        *("SPECIAL_TOKEN_MISNAMED", "error", naming_eos("</s>"), naming_eos("<|turn|>")),
        *("b</s>", "fits the rows", False, True),
    ),
    "added spaces that are pieces too": Harm(
        *("ADDED_SPACES_IN_VOCABULARY", "info", *(with_two_spaces(is_added=flag) for flag in (True, False))),
        *("a  b", "input", "a    b", "a Ġ Ġ b"),
    ),
}
# The current releases do read that file.
TEMPLATE_IN_ITS_FILE = Harm(
    *("CHAT_TEMPLATE_ONLY_IN_JINJA", "info", BYTES | {"chat_template.jinja": TURNS.encode()}),
    edited(BYTES, CONFIG, chat_template=TURNS) | {"chat_template.jinja": TURNS.encode()},
    *("", "has a template", False, True),
)
ALL_HARMS = CURRENT_HARMS | {"a template in its own file": TEMPLATE_IN_ITS_FILE}
