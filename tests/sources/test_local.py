import os

import pytest

from tests.helpers import (
    ADDED,
    CONFIG,
    JSON,
    MAP,
    MODEL,
    SPIECE,
    WITHOUT_ROOTS_RIGHTS,
    call_cli,
    crawl_paths,
    rows,
    run_cli,
    without,
    write_folder,
)
from tokcensus.demo.builders import encode, pairs, t5
from tokcensus.sources.local import find_inputs, read_input

TAGGED = t5(added=pairs("a", prefix=""))


def test_repo_ids_are_relative_paths_or_names(tmp_path, store):
    for folder in ("tree/run", "tree/run/checkpoint-5", "tree/.git/x", "one/model", "two/model"):
        write_folder(tmp_path / folder, t5())
    crawl_paths(
        store,
        tmp_path / "tree",
        tmp_path / "one/model",
        tmp_path / "two/model",
        tmp_path / "tree/run" / CONFIG,
    )
    assert rows(store, "SELECT repo_id, subfolder, is_counted FROM tokenizers ORDER BY 1") == [
        ("one/model", "", True),
        ("run", "", True),
        ("run/checkpoint-5", "", False),
        (CONFIG, "", True),
        ("two/model", "", True),
    ]


def test_a_loose_file_is_known_by_its_content(tmp_path, store):
    pasted = {f"pasted{n}": name for n, name in enumerate([CONFIG, MAP, ADDED, JSON, SPIECE])}
    write_folder(tmp_path, {path: TAGGED[name] for path, name in pasted.items()})
    crawl_paths(store, *(tmp_path / path for path in pasted))
    found = rows(store, "SELECT repo_id, files FROM tokenizers ORDER BY 1")
    assert found == [(path, [name]) for path, name in pasted.items()]


def test_a_repaired_folder_is_the_same_tokenizer_with_a_note(tmp_path, store):
    write_folder(tmp_path / "in/clean", TAGGED)
    copied = ("Files / config\n" + encode(TAGGED)[CONFIG].decode()).replace("\n", "\r\n").encode("utf-16")
    write_folder(tmp_path / "in/copied", without(TAGGED, CONFIG) | {"tokenizer_config (1).json.txt": copied})
    notes = call_cli("crawl", "--store", store, "--path", tmp_path / "in").stderr
    assert f"copied: {CONFIG}: repaired UTF-16 encoding, page text above the JSON" in notes
    assert len(rows(store, "SELECT DISTINCT tokenizer_id, tag_pair_count FROM tokenizers")) == 1
    assert rows(store, "SELECT repo_id FROM findings WHERE code = 'UNREADABLE'") == [("copied",)]


def test_what_cannot_be_read_is_named_and_the_rest_is_kept(tmp_path, store):
    write_folder(
        tmp_path, {"cut.txt": encode(TAGGED)[CONFIG][:500], "model.json": TAGGED[MODEL], "ok": TAGGED[CONFIG]}
    )
    paths = [tmp_path / name for name in ("cut.txt", "model.json", "ok")]
    errors = run_cli("crawl", "--store", store, "--path", *paths).stderr
    assert "cut.txt: it is not valid JSON" in errors
    assert "model.json: it is JSON, but none of the files" in errors
    assert rows(store, "SELECT status FROM repos ORDER BY repo_id") == [
        ("unreadable",),
        ("unreadable",),
        ("ok",),
    ]


def test_a_pipe_is_passed_over_and_a_dead_link_is_a_failure(tmp_path, store):
    os.mkfifo(write_folder(tmp_path / "in/pipe", t5(slow=True)) / JSON)
    (write_folder(tmp_path / "in/link", t5(slow=True)) / JSON).symlink_to("nowhere")
    crawl_paths(store, tmp_path / "in")
    assert dict(rows(store, "SELECT repo_id, status FROM repos")) == {"pipe": "ok", "link": "failed"}


def test_a_pipeline_tokenizer_is_checked_against_its_text_encoder(tmp_path, store):
    write_folder(tmp_path / "flux/tokenizer_2", without(TAGGED, MODEL))
    write_folder(tmp_path / "flux/text_encoder_2", {MODEL: {"model_type": "t5", "vocab_size": 143}})
    crawl_paths(store, tmp_path / "flux")
    assert ("tokenizer_2", "ID_BEYOND_VOCAB") in rows(store, "SELECT repo_id, code FROM findings")


def test_a_missing_path_is_refused_before_anything_is_written(tmp_path, store):
    assert "no such file" in call_cli("crawl", "--store", store, "--path", tmp_path / "typo", code=2).stderr
    assert not store.exists()


def found_under(path):
    return {repo.repo_id: repo for repo, _ in map(read_input, find_inputs([path]))}


def test_linked_folders_are_followed_once_and_loops_end(tmp_path):
    root = tmp_path / "models"
    write_folder(root / "own", TAGGED)
    write_folder(tmp_path / "disk/deep/model", TAGGED)
    links = {
        "linked": "../disk",
        "latest": "own",
        "own/loop": "..",
        "up": "..",
        "whisper-tiny.en": "../nowhere",
    }
    for name, target in (links | {"own/model.safetensors": "not fetched"}).items():
        (root / name).symlink_to(target)
    assert {name: repo.status for name, repo in found_under(root).items()} == {
        "own": "ok",
        "latest": "ok",
        "linked/deep/model": "ok",
        "up": "failed",
        "whisper-tiny.en": "failed",
    }


@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_a_closed_subfolder_has_a_row(tmp_path, mode):
    write_folder(tmp_path / "in/open", TAGGED)
    write_folder(tmp_path / "in/closed/model", TAGGED).parent.chmod(mode)
    result = run_cli("check", tmp_path / "in", code=2, prefix=WITHOUT_ROOTS_RIGHTS)
    (tmp_path / "in/closed").chmod(0o755)
    assert "closed: the folder cannot be read: Permission denied" in result.stderr


def test_a_link_out_of_the_folder_is_read_only_if_it_leads_to_such_a_file(tmp_path):
    outside = {"passwd": b"root:secret", "config.json": {"auths": "secret"}, "shared.json": TAGGED[CONFIG]}
    write_folder(tmp_path / "outside", outside | {"vocab.txt": b"[UNK]\n"})
    links = {
        "passwd": ("vocab.txt", "passwd"),
        "docker": (MODEL, MODEL),
        "namesake": ("vocab.txt", "vocab.txt"),
        "renamed": (CONFIG, "shared.json"),
    }
    for folder, (name, target) in links.items():
        (write_folder(tmp_path / "in" / folder, without(TAGGED, name)) / name).symlink_to(
            tmp_path / "outside" / target
        )
    home = write_folder(tmp_path / "home", {"db.jinja": b"password", MODEL: outside[MODEL]})
    (write_folder(tmp_path / "in/templates", TAGGED) / "additional_chat_templates").symlink_to(home)
    (write_folder(tmp_path / "in/tokenizer", TAGGED).parent / "text_encoder").symlink_to(home)
    statuses = {name: repo.status for name, repo in found_under(tmp_path / "in").items()}
    assert (statuses.pop("templates"), statuses.pop("tokenizer")) == ("failed", "failed")
    assert statuses == {"passwd": "failed", "docker": "failed", "namesake": "ok", "renamed": "ok"}
