"""`lock`, by real loads. These need a package index."""

import asyncio
import hashlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest
from tokenizers import Tokenizer

from tests.comparison.change_cases import CHANGES
from tests.helpers import (
    CONFIG,
    JSON,
    LFS_POINTER,
    PAIR,
    SPIECE,
    call_cli,
    call_json,
    cli_environment,
    made_once,
    write_folder,
)
from tests.side_by_side.cases import PAIRS, T5
from tokcensus.builds.environments import prepare
from tokcensus.builds.workers import Limits, Worker
from tokcensus.comparison.contents import read_contents
from tokcensus.lock.checking import changes_since
from tokcensus.lock.format import encoded, read_lock
from tokcensus.lock.recording import record
from tokcensus.sources.target import read_one_tokenizer

OLD, NEW = PAIR
LOCK = "tokenizer.lock"


@pytest.fixture
def locked(tmp_path_factory, tmp_path):
    """A T5 folder with its lock, which has one text of the user's."""

    def make(path):
        write_folder(path, T5 | {"texts.txt": "the wörd and\n".encode()})
        call_cli("lock", path, "--transformers", OLD, "--texts", path / "texts.txt")

    return shutil.copytree(made_once(tmp_path_factory, "locked", make), tmp_path / "model")


def test_every_edit_that_compare_finds_fails_the_lock(tmp_path):
    async def changes():
        worker, found = Worker(prepare(NEW), tmp_path, Limits()), {}

        async def load(name, files):
            tokenizer = read_one_tokenizer(str(write_folder(tmp_path / name, files)), "read")
            return await read_contents(tokenizer, worker, tmp_path, ())

        try:
            for name, pair in PAIRS.items():
                (tmp_path / LOCK).write_bytes(encoded(await record(await load(f"{name}/a", pair.a))))
                now = await load(f"{name}/b", pair.b)
                found[name] = await changes_since(read_lock(tmp_path / LOCK), now)
        finally:
            await worker.stop()
        return found

    found = asyncio.run(changes())
    passing = {
        name for name in found if not any(value for key, value in found[name].items() if key != "ties")
    }
    assert passing == {name for name, pair in PAIRS.items() if pair.verdict == "same"} - {
        "another side to pad"
    }
    assert found["a tie"]["ties"] == 1
    assert [one.token for one in found["swapped tags"]["moved"]] == ["<s_total>", "<s_date>"]


def test_a_lock_is_stable_and_keeps_your_texts(locked):
    written = (locked / LOCK).read_bytes()
    call_cli("lock", locked)
    assert (locked / LOCK).read_bytes() == written
    assert '"text": "the wörd and"' in written.decode()
    assert str(locked.parent) not in written.decode()


def test_a_swapped_id_fails_and_nothing_is_written(locked):
    written = (locked / LOCK).read_bytes()
    write_folder(locked, PAIRS["swapped words"].b)
    result = call_json("lock", locked, "--check", code=1)
    assert (result["verdict"], result["transformers"]) == ("differs", OLD)
    assert "the wörd and" in [found["text"] for found in result["differences"]]
    assert (locked / LOCK).read_bytes() == written


def test_a_harmless_save_and_upgrade_pass_under_the_transformers_on_the_path(locked):
    save = "import transformers; transformers.AutoTokenizer.from_pretrained('.').save_pretrained('.')"
    python = prepare(NEW).python
    subprocess.run([python, "-I", "-c", save], cwd=locked, env=cli_environment(), check=True)
    (locked / LOCK).write_bytes(b"\xef\xbb\xbf" + (locked / LOCK).read_bytes().replace(b"\n", b"\r\n"))
    result = call_json("lock", locked, "--check", PATH=str(Path(python).parent))
    assert (result["verdict"], result["locked_under"]) == ("same", OLD)
    assert result["transformers"].startswith(NEW)


def test_an_upgrade_that_changes_ids_fails(tmp_path):
    write_folder(tmp_path, CHANGES["a dropped pre-tokenizer"].faulty)
    call_cli("lock", tmp_path, "--transformers", OLD)
    output = call_cli("lock", tmp_path, "--check", "--transformers", NEW, code=1).stdout
    assert output.startswith(f"The tokenizer differs from {tmp_path / LOCK}, which was written under {OLD}.")
    assert "Other ids for ordinary text" in output


def test_what_does_not_load_or_cannot_be_tried_is_no_pass(locked):
    (locked / SPIECE).unlink()
    write_folder(locked, {JSON: LFS_POINTER})
    assert "Git LFS pointer" in call_cli("lock", locked, "--check", code=2).stderr
    write_folder(locked, T5 | {CONFIG: T5[CONFIG] | {"extra_ids": 7}})
    assert "does not work" in call_json("lock", locked, "--check", code=1)["error"]


def without_line(text, part):
    return "".join(line for line in text.splitlines(True) if part not in line)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "is damaged"),
        (lambda text: text[: len(text) // 2], "is damaged"),
        (lambda text: "<<<<<<< HEAD\n" + text, "merge conflict"),
        (lambda text: without_line(text, "the red fox"), "was written with"),
        (lambda text: without_line(text, "vocabulary_sha256"), "vocabulary_sha256"),
        (lambda text: text.replace(f'"{OLD}"', '"git+https://example.com/x"'), "is damaged"),
        (lambda text: '{"format": 2, "other": []}', "Upgrade tokcensus"),
    ],
)
def test_a_damaged_or_newer_lock_is_refused_and_kept(locked, damage, cause):
    (locked / LOCK).write_text(text := damage((locked / LOCK).read_text()))
    for options in (["--check"], []):
        assert cause in call_cli("lock", locked, *options, code=2).stderr
    assert (locked / LOCK).read_text() == text


def test_a_missing_lock_or_text_is_no_pass(locked):
    (locked / "texts.txt").write_text("a new text\n")
    result = call_cli("lock", locked, "--check", "--texts", locked / "texts.txt", code=2)
    assert "lacks 1 of your texts" in result.stderr
    (locked / LOCK).unlink()
    assert "without --check writes it" in call_cli("lock", locked, "--check", code=2).stderr


def test_a_port_can_use_the_lock_as_the_manual_describes_it(locked):
    lock, port = json.loads((locked / LOCK).read_text()), Tokenizer.from_file(str(locked / JSON))
    by_id = sorted((token_id, token) for token, token_id in port.get_vocab().items())
    listing = b"".join(f"{token_id}\0{token}\0".encode() for token_id, token in by_id)
    assert hashlib.sha256(listing).hexdigest() == lock["vocabulary_sha256"]
    ids = [port.encode(entry["text"], entry.get("text_pair")).ids for entry in lock["texts"]]
    assert ids == [entry["ids"] for entry in lock["texts"]]
