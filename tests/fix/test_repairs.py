"""Repairs by real builds, confirmed by plain loads. These need a package index."""

import json

import pytest

from tests.comparison.change_cases import (
    BYTES,
    CHANGES,
    GEMMA_WITH_BOS,
    GPT2,
    METASPACE_ALONE,
    PIECES,
    T5,
    TAGS,
    as_class,
)
from tests.fix.helpers import by_name, contents, observed, versions
from tests.helpers import (
    BERT,
    CONFIG,
    JSON,
    MODEL,
    all_checked,
    call_json,
    edited,
    unset,
    without,
    write_folder,
)
from tests.queries.pipelines import adding, with_model, word_pieces
from tests.queries.rule_cases import CASES, PROMPTED
from tests.queries.silent_cases import HARMS
from tokcensus.demo.builders import encode, sentencepiece, t5, template, token_object
from tokcensus.fix.safe_edits import SAFE_EDITS
from tokcensus.fix.unsafe_edits import UNSAFE_EDITS
from tokcensus.query.catalog import rules

GENERATION = "generation_config.json"
DONUT = TAGS | {
    "preprocessor_config.json": {"image_processor_type": "DonutImageProcessor"},
    "model.safetensors": b"0",
}
FORCED = as_class(CHANGES["a dropped pre-tokenizer"].faulty, "Qwen2Tokenizer") | {
    MODEL: {"model_type": "qwen2"}
}
LLAMA_STEPS = [{"type": "Prepend", "prepend": "▁"}, GEMMA_WITH_BOS[JSON]["normalizer"]]
EARLY_LLAMA = edited(
    GEMMA_WITH_BOS,
    JSON,
    normalizer={"type": "Sequence", "normalizers": LLAMA_STEPS},
    decoder={"type": "Replace", "pattern": {"String": "▁"}, "content": " "},
    added_tokens=[
        {"id": number, **token_object(token, True), "normalized": True}
        for number, token in enumerate(["<pad>", "<eos>", "<bos>", "<unk>"])
    ],
) | {
    CONFIG: {"tokenizer_class": "LlamaTokenizer", "chat_template": "{{ bos_token }}{{ messages[0].content }}"}
    | {f"{role}_token": f"<{role}>" for role in ("bos", "eos", "unk")}
}
WHISPER_MARKS = [
    "<|startoftranscript|>",
    "<|en|>",
    "<|zh|>",
    "<|translate|>",
    "<|transcribe|>",
    "<|notimestamps|>",
]


def whisper():
    files = as_class(GPT2, "WhisperTokenizer", eos_token="<|end|>")
    for mark in WHISPER_MARKS:
        files = adding(files, mark, special=True)
    pieces = [*BYTES[JSON]["model"]["vocab"], *WHISPER_MARKS]
    prefix = "<|startoftranscript|> <|zh|> <|transcribe|> <|notimestamps|> $A <|end|>"
    return edited(files, JSON, post_processor=template(pieces, prefix))


def repaired(tmp_path, folders, *options, code=0):
    for name, files in folders.items():
        write_folder(tmp_path / "in" / name, files)
    return by_name(call_json("fix", tmp_path / "in", "--out", tmp_path / "out", *options, code=code))


def assert_promise_kept(tmp_path, results):
    names = [name for name, result in results.items() if result["status"] == "repaired"]
    seen = observed([tmp_path / side / name for name in names for side in ("in", "out")])
    for name in names:
        wanted = seen[results[name]["reference"]["transformers"]][tmp_path / "in" / name]
        for version in versions():
            found = seen[version][tmp_path / "out" / name]
            assert without(found, "class") == without(wanted, "class"), (name, version)
            assert (found["class"] == wanted["class"]) == results[name]["keeps_class"]
    return seen


def test_each_folder_gets_the_smallest_repair_that_real_loads_prove(tmp_path):
    folders = {
        "sound": T5,
        "saved by 5": t5("new", count=4),
        "donut": DONUT,
        "forced class": FORCED,
        "wrong start": PROMPTED | {GENERATION: {}},
    }
    old, new = versions()
    results = repaired(tmp_path, folders, code=1)
    assert {name: (row["status"], row["reference"]["transformers"]) for name, row in results.items()} == {
        "sound": ("sound", old),
        "saved by 5": ("repaired", new),
        "donut": ("repaired", old),
        "forced class": ("failed", old),
        "wrong start": ("sound", old),
    }
    before, after = ({name: contents(tmp_path / side / name) for name in folders} for side in ("in", "out"))
    assert (after["sound"], after["wrong start"]) == (before["sound"], before["wrong start"])
    assert [finding["fix"] for finding in results["wrong start"]["findings"] if finding["fix"]] == ["unsafe"]

    assert after["forced class"] == {}
    assert "picks Qwen2Tokenizer whatever" in results["forced class"]["reason"]
    assert [fault["cause"] for fault in results["forced class"]["faults"]] == ["normalizer"]

    renamed = before["saved by 5"][CONFIG].replace(b"extra_special_tokens", b"additional_special_tokens")
    assert after["saved by 5"] == before["saved by 5"] | {CONFIG: renamed}

    assert without(after["donut"], CONFIG) == without(before["donut"], CONFIG, "model.safetensors")
    assert "not XLMRobertaTokenizer" in results["donut"]["costs"][0]
    was, now = (json.loads(side["donut"][CONFIG]) for side in (before, after))
    reasons = {one["key"]: one["reason"] for one in results["donut"]["changed_keys"]}
    assert reasons.keys() == {key for key in was | now if was.get(key) != now.get(key)}
    assert "takes tokenizer.json as it stands" in reasons["tokenizer_class"]
    frozen = assert_promise_kept(tmp_path, results)[old][tmp_path / "out/donut"]
    assert (frozen["processor"], frozen["inputs"]) == ("DonutProcessor", ["attention_mask", "input_ids"])


@pytest.mark.slow
def test_what_a_class_supplied_is_kept_and_a_second_run_changes_nothing(tmp_path):
    one_byte = with_model(t5(count=4, vocabulary=["▁", *"abcdefox", "<0x39>"]), byte_fallback=True)
    folders = {
        "early llama": EARLY_LLAMA,
        "whisper": whisper(),
        "no tokenizer.json": t5(count=4, slow=True, tokenizer_class="MT5Tokenizer"),
        "a piece that no fixed text has": one_byte,
        "generic of 5": t5("new", count=4, tokenizer_class="TokenizersBackend"),
    }
    results = repaired(tmp_path, folders)
    assert {row["status"] for row in results.values()} == {"repaired"}
    config = json.loads((tmp_path / "out/whisper" / CONFIG).read_text())
    assert (config["tokenizer_class"], config["language"], config["task"]) == (
        "WhisperTokenizer",
        "zh",
        "transcribe",
    )
    # These two are the generic class under one release already, and under another name.
    seen = assert_promise_kept(tmp_path, without(results, "no tokenizer.json", "generic of 5"))
    assert seen[versions()[-1]][tmp_path / "out/early llama"]["padding_side"] == "left"

    written = contents(tmp_path / "out")
    again = by_name(call_json("fix", tmp_path / "out", "--in-place"))
    assert ({row["status"] for row in again.values()}, contents(tmp_path / "out")) == ({"sound"}, written)


@pytest.mark.slow
def test_a_switch_of_the_loaded_class_is_tried_and_a_tiny_vocabulary_is_no_stub(tmp_path):
    llama = {
        CONFIG: {"tokenizer_class": "LlamaTokenizer", "backend": "tokenizers"},
        "tokenizer.model": sentencepiece(["<unk>", "<s>", "</s>", *PIECES, "re", "▁r", "ed", "▁re"], 2),
    }
    dna = BERT | {"vocab.txt": b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nc\ng\nt\n"}
    results = repaired(tmp_path, {"llama": llama, "dna": dna})
    assert [(results[name]["status"], results[name]["keeps_class"]) for name in ("llama", "dna")] == [
        ("repaired", True),
        ("sound", True),
    ]
    assert json.loads((tmp_path / "out/llama" / CONFIG).read_text())["add_bos_token"] is False
    assert [results[name]["reference"]["reason"] for name in ("llama", "dna")] == [
        "version 5 saved it",
        "version 4 saved it",
    ]


@pytest.mark.slow
def test_another_reference_can_be_named(tmp_path):
    old, new = versions()
    [result] = repaired(tmp_path, {"m": METASPACE_ALONE}, "--reference", "5").values()
    assert (result["reference"], result["keeps_class"]) == (
        {"transformers": new, "reason": "you named it"},
        True,
    )
    assert_promise_kept(tmp_path, {"m": result})
    only_5 = call_json("fix", write_folder(tmp_path / "new", t5("new", count=4)), "--reference", "4.57")
    assert (only_5["status"], only_5["reference"]["transformers"]) == ("repaired", old)


@pytest.mark.slow
def test_a_change_of_the_clean_up_alone_is_left_to_the_owner(tmp_path):
    folder = write_folder(tmp_path / "m", edited(GPT2, CONFIG, clean_up_tokenization_spaces=True))
    left = call_json("fix", folder)
    assert (left["status"], [found["aspect"] for found in left["leftovers"]]) == ("sound", ["decoding"])
    assert [edit["summary"] for edit in call_json("fix", folder, "--unsafe")["edits"]] == left["offers"]


@pytest.mark.slow
def test_an_unsafe_edit_says_what_it_changes(tmp_path):
    folders = {
        "regex": HARMS["a regex as a string"].faulty,
        "no class": unset(without(T5, MODEL, JSON), "tokenizer_class"),
    }
    for name, files in folders.items():
        write_folder(tmp_path / name, files)
    assert {row["status"] for row in by_name(call_json("fix", tmp_path, code=1)).values()} == {
        "sound",
        "broken",
    }
    results = by_name(call_json("fix", tmp_path, "--unsafe"))
    assert [(edit["code"], edit["is_unsafe"]) for edit in results["regex"]["edits"]] == [
        ("REGEX_AS_STRING", True)
    ]
    assert results["regex"]["intended"][0]["cause"] == "pre-tokenizer"
    assert "As saved it does not work there" in results["no class"]["reference"]["reason"]


@pytest.mark.slow
def test_what_only_the_owner_can_weigh_is_offered_and_not_done(tmp_path):
    pieces = ["<unk>", "<s>", "</s>", *PIECES, "re", "▁r", "ed", "▁re"]
    framed = word_pieces()
    frame = {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]}
    folders = {
        "translation": {
            CONFIG: {"tokenizer_class": "MBartTokenizer"},
            "sentencepiece.bpe.model": sentencepiece(pieces, 2),
        },
        "pairs": edited(framed, JSON, post_processor=frame),
        "own code": edited(T5, CONFIG, auto_map={"AutoTokenizer": ["mine.Mine", None]}),
    }
    left = repaired(tmp_path, folders, code=1)
    assert "would ignore src_lang" in left["translation"]["reason"]
    assert (left["pairs"]["edits"], left["pairs"]["offers"]) == (
        [],
        ["Give token_type_ids under both releases"],
    )
    assert "neither runs it" in left["own code"]["caveat"]
    done = by_name(call_json("fix", tmp_path / "in", "--unsafe"))
    assert "src_lang and tgt_lang have no effect" in done["translation"]["costs"][0]
    assert (done["pairs"]["status"], done["pairs"]["leftovers"]) == ("repaired", [])


@pytest.mark.slow
def test_a_save_by_version_5_keeps_its_decoded_text_behind_a_byte_order_mark(tmp_path):
    old, new = versions()
    files = encode(edited(GPT2, CONFIG, backend="tokenizers", clean_up_tokenization_spaces=True))
    [result] = repaired(tmp_path, {"m": files | {CONFIG: b"\xef\xbb\xbf" + files[CONFIG]}}).values()
    assert result["reference"]["transformers"] == new
    seen = observed([tmp_path / "out/m"])
    assert seen[old] == seen[new]
    assert seen[old][tmp_path / "out/m"]["decoded"][0] == "Our 3 cats didn't eat , and it 's 10:45 ."


def test_every_edit_belongs_to_a_rule_that_says_so():
    assert {rules()[code].fix for code in SAFE_EDITS} == {"safe"}
    assert {code for code, rule in rules().items() if rule.fix == "unsafe"} == UNSAFE_EDITS.keys() - {
        "NO_CLASS"
    }


@pytest.mark.slow
def test_whatever_check_marks_as_fixable_is_gone_after_fix(tmp_path):
    cases = {code: case[0] for code, case in CASES.items()}
    marked = {
        code: files
        for (code, files), result in zip(cases.items(), all_checked(cases.values()), strict=True)
        if any(finding["code"] == code and finding["fix"] for finding in result["findings"])
    }
    # Only real loads give these findings.
    marked |= {change.code: change.faulty for change in CHANGES.values() if rules()[change.code].fix}
    results = repaired(tmp_path, marked, "--unsafe", code=1)  # ByT5's case also lacks a row
    assert len(results) > 35
    assert {code: row["status"] for code, row in results.items() if row["status"] != "repaired"} == {}
    assert [code for code, row in results.items() if any(finding["fix"] for finding in row["findings"])] == []
