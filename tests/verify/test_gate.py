"""`--fail-on-change` passes only what was compared, as the user's program loads it. These need an index."""

import json
import tarfile

import pytest

from tests.comparison.change_cases import GPT2, METASPACE_ALONE, T5
from tests.helpers import (
    BERT,
    CONFIG,
    JSON,
    LFS_POINTER,
    MODEL,
    SHARED,
    WITHOUT_ROOTS_RIGHTS,
    call_cli,
    crawl,
    edited,
    needs_shared,
    rows,
    run_cli,
    without,
    write_folder,
)
from tests.hub_server import FakeRepo
from tests.verify.patched import copy_of
from tests.verify.test_behaviour import NEW, OLD, by_name
from tokcensus.demo.builders import t5

GATE = ("verify", "--transformers", OLD, NEW, "--fail-on-change")
ENDLESS_CHAT = "{% for a in range(99999) %}{% for b in range(99999) %}{% for c in range(99999) %}"
ENDLESS_CHAT += "{% endfor %}" * 3
CHAT = b"{% for m in messages %}{{ m.content }} {% endfor %}"
RAISES = b"{{ raise_exception('content must be a list') }}"
JAPANESE = {
    CONFIG: {
        "tokenizer_class": "BertJapaneseTokenizer",
        "word_tokenizer_type": "mecab",
        "mecab_kwargs": {"mecab_dic": "unidic_lite"},
    },
    "vocab.txt": "\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"東京へようこそ"]).encode(),
}


@pytest.fixture
def gate(own_cache):
    return lambda *arguments, **options: call_cli(*GATE, *arguments, **options)


def write_all(root, folders):
    for name, files in folders.items():
        write_folder(root / name, files)
    return root


def verdicts(result):
    tokenizers = json.loads(result.stdout)["tokenizers"]
    return {f"{row['repo_id']}/{row['subfolder']}".rstrip("/"): row["verdict"] for row in tokenizers}


def within(folder, files):
    return {f"{folder}/{name}": value for name, value in files.items()}


def test_what_was_not_compared_exits_2_and_leads_the_summary(gate, tmp_path, store):
    remote = {"auto_map": {"AutoTokenizer": ["mine.Mine", None]}}
    folders = {
        "sound": T5 | {"chat_template.jinja": CHAT},
        "unread pointer": T5 | {"spiece.model": LFS_POINTER},
        "cut": T5 | {JSON: b"{"},
        "pointer": T5 | {JSON: LFS_POINTER},
        "template pointer": T5 | {"chat_template.jinja": LFS_POINTER},
        "merges pointer": GPT2 | {"merges.txt": LFS_POINTER},
        "no files": {MODEL: {"model_type": "canine"}},
        "package": JAPANESE,
        "remote": edited(without(T5, MODEL), CONFIG, tokenizer_class="Mine", **remote),
        "remote namesake": edited(T5, CONFIG, **remote),
        "chat raises": T5 | {"chat_template.jinja": RAISES},
        "named chat raises": T5
        | {"chat_template.jinja": CHAT, "additional_chat_templates/rag.jinja": RAISES},
        "file elsewhere": edited(T5, CONFIG, fast_tokenizer_files=["sub/tokenizer.1.0.json"]),
    }
    inputs = ("--path", write_all(tmp_path / "in", folders), "--store", store)
    result = gate(*inputs, "--format", "json", code=2)
    known = {"sound": "same", "unread pointer": "same", "cut": "fails"}
    assert verdicts(result) == dict.fromkeys(folders, "unknown") | known
    found = by_name(result.stdout)
    assert ("chat" in found["sound"]["compared"], "chat" in found["chat raises"]["compared"]) == (True, False)
    assert "--with fugashi" in found["package"]["cause"]
    real = "SELECT DISTINCT repo_id FROM outcomes WHERE basis = 'verified' AND outcome != 'works'"
    assert rows(store, real) == [("cut",)]

    assert gate(*inputs, code=2).stdout.startswith("Not compared: 11 of 13 tokenizers.")
    comment = gate(*inputs, "--format", "markdown", "--allow-unchecked").stdout
    assert (comment.startswith("**Not compared: 11 of 13"), "no change" in comment) == (True, False)
    assert "The tokenizers library goes from 0.22" in gate("--path", tmp_path / "in/sound").stdout
    changed = write_folder(tmp_path / "changed", METASPACE_ALONE)
    gate("--path", changed, tmp_path / "in/cut", "--allow-unchecked", code=1)


def test_a_timeout_or_a_path_with_no_tokenizer_does_not_pass(gate, tmp_path):
    write_all(
        tmp_path, {"in/sound": T5, "in/vision": {MODEL: {"model_type": "vit"}}, "empty": {"a.txt": b""}}
    )
    assert verdicts(gate("--path", tmp_path / "in", "--timeout", "0.001", "--format", "json", code=2)) == {
        "sound": "unknown"
    }
    gate("--path", tmp_path / "in")
    result = gate("--path", tmp_path / "in", tmp_path / "empty", "--format", "json", code=2)
    assert verdicts(result) == {"sound": "same", "empty": "unknown"}


def test_a_tiny_vocabulary_is_compared_and_a_made_up_one_is_not(gate, tmp_path):
    special = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n"
    folders = {
        "dna": BERT | {"vocab.txt": special + b"a\nc\ng\nt\n"},
        "empty": BERT | {"vocab.txt": special},
        "none": BERT,
    }
    result = call_cli(
        "verify",
        "--transformers",
        NEW,
        NEW,
        "--path",
        write_all(tmp_path / "in", folders),
        "--format",
        "json",
    )
    assert verdicts(result) == {"dna": "same", "empty": "fails", "none": "fails"}


def test_a_repo_that_was_not_read_does_not_pass(gate, serve, store):
    hub = serve(FakeRepo("o/open", T5), FakeRepo("o/gated", T5, gated=True), FakeRepo("o/vit", {MODEL: {}}))
    result = gate("--author", "o", "--format", "json", hub=hub, code=2)
    assert verdicts(result) == {"o/open": "same", "o/gated": "unknown"}
    gate("--repo", "o/open", "o/vit", hub=hub, code=2)
    named_too = gate(
        "--author", "o", "--repo", "o/vit", "--store", store, "--format", "json", hub=hub, code=2
    )
    assert verdicts(named_too)["o/vit"] == "unknown"
    gate("--store", store, "--where", "repo_id LIKE 'o/%'", hub=hub, code=2)
    gate("--repo", "o/open", "o/gated", "--where", "family = 't5'", hub=hub, code=2)
    assert "o/gated" in gate("--repo", "o/gated", "--allow-unchecked", "--format", "markdown", hub=hub).stdout


@pytest.mark.slow
def test_with_a_package_the_tokenizer_is_compared(gate, tmp_path):
    inputs = ("--path", write_folder(tmp_path / "m", JAPANESE), "--format", "json")
    assert verdicts(gate(*inputs, code=2)) == {"m": "unknown"}
    result = call_cli("verify", "--transformers", OLD, NEW, *inputs, "--with", "fugashi", "unidic-lite")
    assert "ids" in by_name(result.stdout)["m"]["compared"]
    assert "cannot name transformers" in gate(*inputs, "--with", "transformers<5", code=2).stderr


def test_every_commit_of_every_cache_in_use_is_verified(gate, tmp_path, monkeypatch):
    pinned, main = "1" * 40, "2" * 40
    repo = write_all(
        tmp_path / "old/models--o--m/snapshots", {pinned: METASPACE_ALONE, main: T5, "3": {MODEL: {}}}
    )
    write_folder(repo.parent, {"refs/main": main.encode()})
    write_folder(tmp_path / "hub/models--o--new/snapshots/0", T5)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    result = gate("--hf-cache", "--format", "json", code=1, TRANSFORMERS_CACHE=str(tmp_path / "old"))
    assert verdicts(result) == {"o/m": "same", f"o/m@{pinned}": "changed", "o/new": "same"}
    gate("--hf-cache", repo / main)
    (repo / main / "linked").symlink_to(repo / pinned)
    gate("--hf-cache", repo / main, code=1)
    (repo / main / "linked").unlink()
    (repo / pinned).chmod(0)
    closed = run_cli("check", repo.parent, code=2, prefix=WITHOUT_ROOTS_RIGHTS).stderr
    (repo / pinned).chmod(0o755)
    assert f"o/m@{pinned}: {pinned}: the folder cannot be read" in closed


def test_a_path_that_exists_here_is_no_failure_of_the_old_build(gate, tmp_path):
    write_folder(tmp_path, {"other.json": T5[JSON]})
    paths = {
        "own": tmp_path / "in/own" / JSON,
        "outside": tmp_path / "other.json",
        "stale": "/nowhere/a.json",
    }
    folders = {
        name: edited(METASPACE_ALONE, CONFIG, tokenizer_file=str(path)) for name, path in paths.items()
    }
    result = gate("--path", write_all(tmp_path / "in", folders), "--format", "json", code=1)
    assert verdicts(result) == {"own": "changed", "outside": "unknown", "stale": "fixed"}


@pytest.mark.slow
def test_a_class_with_files_of_its_own_is_compared(tmp_path):
    table = {
        token: number for number, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *"abcdefox", "x</w>"])
    }
    files = {CONFIG: {"tokenizer_class": "FSMTTokenizer", "langs": ["en", "de"]}, "merges.txt": b"f o 1\n"}
    folder = write_folder(tmp_path / "m", files | {"vocab-src.json": table, "vocab-tgt.json": table})
    result = call_cli(
        "verify", "--transformers", OLD, OLD, "--path", folder, "--format", "json", "--with", "sacremoses"
    )
    assert verdicts(result) == {"m": "same"}


@pytest.mark.parametrize("source", ["--path", "--repo", "--no-config"])
def test_a_result_is_shared_only_where_a_load_reads_the_same(gate, serve, tmp_path, store, source):
    sound = edited(T5, MODEL, layer_norm_epsilon=0.1, feed_forward_proj="relu")
    folders = {
        "o/a": sound,
        "o/other value": edited(sound, MODEL, layer_norm_epsilon=0.2),
        "o/refused value": edited(sound, MODEL, feed_forward_proj="a-b-c"),
        "o/saved later": edited(sound, MODEL, transformers_version="4.57.6"),
    }
    hub = serve(*(FakeRepo(name.replace(" ", "-"), files) for name, files in folders.items()))
    if source == "--no-config":
        call_cli("crawl", "--store", store, "--no-config", hub=hub)
    inputs = {"--path": ("--path", write_all(tmp_path / "in", folders)), "--repo": ("--repo", *hub.repos)}
    arguments = (
        "verify",
        "--transformers",
        OLD,
        NEW,
        *inputs.get(source, ("--store", store)),
        "--format",
        "json",
    )
    result = json.loads(call_cli(*arguments, hub=hub).stdout)
    assert result["versions"][0]["variants"] == (4 if source == "--no-config" else 3)


def test_a_pipeline_is_loaded_with_the_class_in_its_index(gate, serve, tmp_path):
    def pipeline(entry):
        return within("tokenizer", without(T5, MODEL)) | {"model_index.json": {"tokenizer": entry}}

    folders = {
        "o/fast": pipeline(["transformers", "T5TokenizerFast"]),
        "o/slow": pipeline(["transformers", "T5Tokenizer"]),
        "o/own": pipeline(["kolors", "ChatGLMTokenizer"]),
        "o/cut": pipeline(None) | {"model_index.json": b"{"},
    }
    hub = serve(*(FakeRepo(*item) for item in folders.items()))
    wanted = dict(
        zip((f"{name}/tokenizer" for name in folders), ("same", "changed", "unknown", "unknown"), strict=True)
    )
    write_all(
        tmp_path / "hub",
        {f"models--{name.replace('/', '--')}/snapshots/0": files for name, files in folders.items()},
    )
    for inputs in (
        ("--path", write_all(tmp_path / "in", folders)),
        ("--repo", *folders),
        ("--hf-cache", tmp_path / "hub"),
    ):
        assert verdicts(gate(*inputs, "--format", "json", hub=hub, code=1)) == wanted


def test_other_names_and_versioned_files_count_as_they_do_for_transformers(gate, serve, tmp_path):
    slow, versioned = t5(slow=True), edited(T5, CONFIG, fast_tokenizer_files=["tokenizer.5.0.0.json"])
    folders = {
        "o/slow": slow,
        "o/lookalike": slow | {"my_tokenizer.model": b"0"},
        "o/stopped": slow | {"my_tokenizer.model": b"0", "old_tokenizer.json": b"0"},
        "o/versioned": versioned | {"tokenizer.5.0.0.json": t5(count=4, vocabulary=["▁", *"foxabcd"])[JSON]},
        "o/nested": slow | {"other/my_tokenizer.model": b"0"},
    }
    hub = serve(*(FakeRepo(*item) for item in folders.items()))
    on_disk = verdicts(gate("--path", write_all(tmp_path / "in", folders), "--format", "json", code=1))
    assert [on_disk[name] for name in ("o/lookalike", "o/versioned")] == ["fails", "changed"]
    assert on_disk["o/slow"] == on_disk["o/stopped"] == on_disk["o/nested"] != "fails"
    # On the Hub, a load lists the subfolders too.
    assert verdicts(gate("--repo", *folders, "--format", "json", hub=hub, code=1)) == on_disk | {
        "o/nested": "fails"
    }


def test_a_named_chat_template_is_compared(gate, serve, tmp_path, store):
    edit = ("tokenization_utils_base.py", 'template_dir.glob("*.jinja")', 'template_dir.glob("*.nothing")')
    templates = {
        "chat_template.jinja": CHAT,
        "additional_chat_templates/tool_use.jinja": b"{{ tools[0].function.name }}",
    }
    hub = serve(
        FakeRepo("o/plain", GPT2 | {"chat_template.jinja": CHAT}), FakeRepo("o/tools", GPT2 | templates)
    )
    crawl(hub, store)
    builds = ("--transformers", OLD, copy_of(OLD, tmp_path / "patched", [edit]))
    found = by_name(call_cli("verify", *builds, "--store", store, "--format", "json", hub=hub).stdout)
    assert (found["o/plain"]["verdict"], found["o/tools"]["cause"]) == ("same", "chat template")


@needs_shared
def test_the_shared_cases(gate, tmp_path):
    with tarfile.open(SHARED / "faults/folders.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    assert verdicts(gate("--path", tmp_path / "gate", "--timeout", "15", "--format", "json", code=1)) == {
        **dict.fromkeys(("same", "config-version/a"), "same"),
        **dict.fromkeys(("changed", "config-version/b"), "changed"),
        **dict.fromkeys(("lfs-pointer", "needs-package", "chat-loop", "chat-raises"), "unknown"),
        "config-with-comment": "fails",
    }
    gate("--path", tmp_path / "gate/same", tmp_path / "gate/config-version/a")
    assert "error UNREADABLE" in call_cli("check", tmp_path / "gate/config-with-comment", code=1).stdout
