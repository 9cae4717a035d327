import pytest

from tests.comparison.change_cases import CHANGES
from tests.helpers import CONFIG, JSON, MODEL, all_checked, edited
from tests.queries.pipelines import (
    BYTES,
    GENERATION,
    MASKED,
    adding,
    bert,
    bert_adding,
    closing_with,
    generating,
    slow_t5_adding,
    unigram,
    with_rows,
)
from tests.queries.rule_cases import small
from tests.queries.setup_cases import ALL_HARMS, limited, naming_eos
from tokcensus.demo.builders import METASPACE

CHANGE_CODES = {change.code for change in CHANGES.values()}
MARKED = adding(BYTES, "<|image|>", special=True)


def replacing(pattern):
    return unigram(normalizer={"type": "Replace", "pattern": {"String": pattern}, "content": ""})


# A folder, and every finding that it draws other than a change between releases.
WEIGHED = {
    "an encoder's stale ids": (
        generating({"architectures": ["GPT2Model"], "eos_token_id": 2, "pad_token_id": 3}),
        {"SPECIAL_ID_DIFFERS": "info"},
    ),
    "a stale id that generation overrides": (
        generating({"eos_token_id": 2}, {"eos_token_id": 1}),
        {"SPECIAL_ID_DIFFERS": "info"},
    ),
    "the output starts with a language": (
        unigram("en_XX") | {GENERATION: {"decoder_start_token_id": 43}},
        {},
    ),
    "ids of audio codes": (
        generating({"text_encoder": {"vocab_size": 300}}, {"eos_token_id": 9, "pad_token_id": 9}),
        {},
    ),
    "it stops at the separator": (
        bert(eos_token="[EOS]") | {GENERATION: {"eos_token_id": 3}},
        {"EOS_NOT_A_STOP_ID": "info"},
    ),
    "a placeholder past the rows": (
        with_rows(edited(MARKED, CONFIG, extra_special_tokens={"image_token": "<|image|>"}), 261),
        {"SPARE_TOKEN_BEYOND_VOCAB": "info"},
    ),
    "the model's own placeholder past the rows": (
        edited(with_rows(MARKED, 261), MODEL, image_token_index=261),
        {"SPARE_TOKEN_BEYOND_VOCAB": "info"},
    ),
    "the mask past the rows of a model that fills masks": (
        edited(with_rows(MASKED, 261), MODEL, architectures=["RobertaForMaskedLM"]),
        {"ID_BEYOND_VOCAB": "error"},
    ),
    "a chat's marker past the rows": (
        with_rows(edited(MARKED, CONFIG, chat_template="<|image|>{{ messages }}"), 261),
        {"ID_BEYOND_VOCAB": "error"},
    ),
    "a marker past the rows": (with_rows(MARKED, 261), {"ID_BEYOND_VOCAB": "warning"}),
    "a listed marker past the rows": (
        with_rows(edited(MARKED, CONFIG, additional_special_tokens=["<|image|>"]), 261),
        {"ID_BEYOND_VOCAB": "error"},
    ),
    "a token that the class lists unasked": (
        with_rows(
            edited(
                adding(unigram(), "<unk>NOTUSED", special=True),
                CONFIG,
                tokenizer_class="CamembertTokenizer",
                additional_special_tokens=["<unk>NOTUSED"],
                **dict.fromkeys(("bos_token", "cls_token", "sep_token", "mask_token"), "</s>"),
            ),
            43,
        ),
        {"SPARE_TOKEN_BEYOND_VOCAB": "info"},
    ),
    "rows in a second table": (edited(with_rows(MARKED, 261), MODEL, additional_vocab_size=1), {}),
    "rows beside audio codes": (edited(with_rows(MARKED, 16), MODEL, text_vocab_size=262), {}),
    "the pad token past the rows": (
        with_rows(edited(MARKED, CONFIG, pad_token="<|image|>"), 261),
        {"ID_BEYOND_VOCAB": "error"},
    ),
    "a piece past the rows, before the mask": (with_rows(MASKED, 260), {"ID_BEYOND_VOCAB": "error"}),
    "an added symbol": (adding(unigram(), "{"), {"ADDED_TOKEN_SPLITS_WORDS": "info"}),
    "a Chinese character under BERT": (bert_adding("東"), {}),
    "a whole word": (adding(unigram("▁category"), "aspirin"), {}),
    "a mask with lstrip": (MASKED, {}),
    "a tag with lstrip where spaces are not kept": (adding(unigram(), "<x>", lstrip=True), {}),
    "two spellings of one added token": (
        adding(adding(unigram(normalizer={"type": "Lowercase"}), "<Total>"), "<total>"),
        {"ADDED_TOKEN_CASE_FOLDED": "warning"},
    ),
    **{
        f"the regex {p}": (replacing(p), {"REGEX_AS_STRING": "warning"})
        for p in (" {2,}", "[0-9]", r"\p{N}+", "'s|'t", "[.,!?]")
    },
    **{
        f"the literal {p}": (replacing(p), {})
        for p in ("``", "|", "[UNK]", "<|x|>", r"\sum", "[...]", "C++", "...")
    },
    "a stale id that the class replaces": (
        edited(edited(small(), JSON, post_processor=closing_with("</s>", 2)), CONFIG, add_prefix_space=True),
        {"STALE_TEMPLATE_ID": "info"},
    ),
    "a template with a token's old name": (
        unigram(post_processor=closing_with("<old>", 1)),
        {"STALE_TEMPLATE_ID": "warning"},
    ),
    "an encoder with no decoder": (
        edited(generating({"architectures": ["GPT2Model"]}), JSON, decoder=None),
        {"DECODER_MISMATCH": "info"},
    ),
    "an added letter where only the first word is marked": (
        edited(slow_t5_adding("ø"), CONFIG, legacy=False),
        {},
    ),
    "a tag that loses the space before it": (
        adding(unigram(pre_tokenizer=METASPACE), "<x>", lstrip=True),
        {"ADDED_TOKEN_STRIPS_SPACES": "info"},
    ),
    "inputs end with the old eos, where generation stops": (
        edited(unigram(post_processor=closing_with("</s>", 1)), CONFIG, eos_token="[EOS]")
        | {MODEL: {"model_type": "t5", "eos_token_id": 1}},
        {"TEMPLATE_IGNORES_CONFIG": "info", "EOS_NOT_A_STOP_ID": "info", "SPECIAL_TOKEN_MISNAMED": "warning"},
    ),
    "a new eos token that the chat template spells out": (
        edited(naming_eos("</s>"), CONFIG, chat_template="{{ messages }}</s>"),
        {"ID_BEYOND_VOCAB": "error", "EOS_NOT_A_STOP_ID": "warning"},
    ),
    "rotary positions": (limited(4096, "llama"), {}),
    "BERT with no limit": (limited(None, "bert"), {"MAX_LENGTH_BEYOND_POSITIONS": "info"}),
    "a damaged table of characters": (
        unigram(normalizer={"type": "Precompiled", "precompiled_charsmap": "AAAAAAAA"}),
        {},
    ),
}


@pytest.fixture(scope="module")
def judged():
    folders = {name: files for name, (files, _) in WEIGHED.items()}
    for name, harm in ALL_HARMS.items():
        folders |= {name: harm.faulty, f"{name}, mended": harm.twin}
    folders["a word list under T5's class"] = bert(tokenizer_class="T5Tokenizer")
    folders["unread stop ids"] = generating({"eos_token_id": 1}) | {GENERATION: b"{"}
    return dict(zip(folders, all_checked(list(folders.values())), strict=True))


def severities(result):
    return {finding["code"]: finding["severity"] for finding in result["findings"]}


@pytest.mark.parametrize("name", ALL_HARMS)
def test_a_harm_is_found_and_its_twin_stays_quiet(judged, name):
    harm, twin = ALL_HARMS[name], judged[f"{name}, mended"]
    assert severities(judged[name])[harm.code] == harm.severity
    assert harm.code not in [*severities(twin), *twin["not_checked"]]
    assert set(severities(twin).values()) <= {"info"}


@pytest.mark.parametrize("name", WEIGHED)
def test_a_finding_is_weighed_by_its_harm(judged, name):
    found = severities(judged[name])
    assert {code: found[code] for code in found.keys() - CHANGE_CODES} == WEIGHED[name][1]


def test_a_vocabulary_that_the_class_does_not_read_is_named(judged):
    (finding,) = judged["a word list under T5's class"]["findings"]
    assert "does not read vocab.txt" in finding["message"]
    assert "BertTokenizer" in finding["message"]


def test_stop_ids_that_cannot_be_read_do_not_pass(judged):
    assert {"EOS_NOT_A_STOP_ID", "SPECIAL_ID_DIFFERS"} <= set(judged["unread stop ids"]["not_checked"])
