"""What `fix` writes, and where. These need a package index."""

import errno
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.comparison.change_cases import METASPACE_ALONE
from tests.fix.helpers import by_name, contents, versions
from tests.helpers import CONFIG, JSON, MAP, call_cli, call_json, edited, write_folder
from tests.hub_server import FakeRepo
from tokcensus.demo.builders import encode, t5
from tokcensus.errors import TokcensusError
from tokcensus.fix.writing import write_in_place
from tokcensus.hub.upload_command import upload_command

SAVED_BY_5 = t5("new", count=4)
BACKUP = ".tokcensus-backup"


@pytest.fixture
def fix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, run=call_cli, **options: run("fix", *arguments, **options)


def outside_backup(folder):
    return {name: data for name, data in contents(folder).items() if not name.startswith(BACKUP)}


def test_by_default_the_diff_is_shown_and_not_written(fix, tmp_path):
    folder = write_folder(tmp_path / "m", edited(METASPACE_ALONE, CONFIG, note="\x1b[2J"))
    before, output = contents(tmp_path), fix(folder).stdout
    assert '+  "tokenizer_class": "PreTrainedTokenizerFast",' in output
    assert " and ".join(versions()) in output
    assert "\x1b" not in output
    assert contents(tmp_path) == before


@pytest.mark.parametrize("where", [["--in-place"], ["--out", "out"]])
def test_where_no_build_installs_nothing_is_written(fix, tmp_path, tmp_path_factory, where):
    write_folder(tmp_path / "m", SAVED_BY_5)
    before, empty = contents(tmp_path), str(tmp_path_factory.mktemp("cache"))
    output = fix("m", *where, "--unsafe", code=2, TOKCENSUS_CACHE=empty, UV_CACHE_DIR=empty, UV_OFFLINE="1")
    [line] = output.stderr.splitlines()
    assert ("transformers 4.57" in line, output.stdout, contents(tmp_path)) == (True, "", before)


def test_in_place_keeps_a_backup_replaces_links_and_changes_nothing_the_second_time(fix, tmp_path):
    folder = write_folder(tmp_path / "m", SAVED_BY_5)
    blob = write_folder(tmp_path / "hub/models--o--m/blobs", {"0": SAVED_BY_5[CONFIG]}) / "0"
    (folder / CONFIG).unlink()
    (folder / CONFIG).symlink_to(blob)
    old = blob.read_bytes()

    assert fix(folder, "--in-place", run=call_json)["backup"] == str(folder / BACKUP / "1")
    assert "additional_special_tokens" in json.loads((folder / CONFIG).read_text())
    assert blob.read_bytes() == (folder / BACKUP / "1" / f"{CONFIG}.orig").read_bytes() == old
    once = contents(folder)
    again = fix(folder, "--in-place", run=call_json)
    assert (again["edits"], again["other_tokenizers"], contents(folder)) == ([], [], once)


def test_the_output_of_one_run_is_no_input_of_the_next(fix, tmp_path):
    folder = write_folder(tmp_path / "m", SAVED_BY_5)
    fix(folder, "--out", folder / "repaired")
    once = contents(folder)
    fix(folder, "--out", folder / "repaired")
    assert contents(folder) == once


def test_files_as_people_save_them_come_out_as_loaders_need_them(fix, tmp_path):
    clean = encode(t5("old", count=4))
    saved = clean | {CONFIG: b"\xef\xbb\xbf" + clean[CONFIG], MAP: clean[MAP].decode().encode("utf-16")}
    saved["tokenizer (1).json"] = saved.pop(JSON)
    fix(write_folder(tmp_path / "m", saved), "--out", "out")
    assert contents(tmp_path / "out") == clean


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hub/models--o--m/snapshots/1", "--in-place"], "in a Hugging Face cache"),
        (["link", "--in-place"], "in a Hugging Face cache"),
        (["m", "--out", "link/new"], "in a Hugging Face cache"),
        (["m", "--out", "m"], "already has another tokenizer_config.json"),
        (["m", "--out", "other"], "already has another spiece.model"),
        (["m", "--out", "out", "--in-place"], "do not go together"),
        (["m", "--out", "m/tokenizer.json"], "is a file"),
        (["m/tokenizer.json"], "needs its whole folder"),
        (["m", "--reference", "newest"], "not a version"),
        (["./nowhere"], "no such file or folder"),
    ],
)
def test_a_write_that_would_do_harm_is_refused(fix, tmp_path, arguments, cause):
    write_folder(tmp_path / "m", SAVED_BY_5)
    write_folder(tmp_path / "other", {"spiece.model": b"of another tokenizer"})
    (tmp_path / "link").symlink_to(write_folder(tmp_path / "hub/models--o--m/snapshots/1", SAVED_BY_5))
    before = contents(tmp_path)
    assert cause in fix(*arguments, code=2).stderr
    assert contents(tmp_path) == before


KILLED_AT_A_RENAME = """
import os, pathlib, sys
from tokcensus.fix.writing import write_in_place
left = int(sys.argv[2])
def kill(event, _):
    global left
    if event == "os.rename" and (left := left - 1) < 0:
        os.kill(os.getpid(), 9)
sys.addaudithook(kill)
folder = pathlib.Path(sys.argv[1])
old = {path.name: path.read_bytes() for path in folder.iterdir()}
write_in_place(folder, old, old | {name: old[name] + b" " for name in sys.argv[3:]})
"""


# Five renames fill the backup, the sixth commits it, and the last two put the files in place.
@pytest.mark.parametrize(("renames", "is_committed"), [(3, False), (7, True)])
def test_a_kill_leaves_the_old_files_or_a_job_that_the_next_run_finishes(
    fix, tmp_path, renames, is_committed
):
    folder = write_folder(tmp_path / "m", t5(count=4))
    old = contents(folder)
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_AT_A_RENAME, folder, str(renames), CONFIG, JSON], check=False
    )
    assert (killed.returncode, (folder / CONFIG).read_bytes()) == (-9, old[CONFIG])
    if is_committed:
        assert "was cut short" in fix(folder, code=2).stderr
    fix(folder, "--in-place")
    assert outside_backup(folder) == old | {name: old[name] + b" " for name in (CONFIG, JSON) if is_committed}


def test_a_file_that_changed_meanwhile_is_not_overwritten(tmp_path):
    write_folder(tmp_path, {CONFIG: b"theirs"})
    with pytest.raises(TokcensusError, match="changed while"):
        write_in_place(tmp_path, {CONFIG: b"old"}, {CONFIG: b"new"})
    assert outside_backup(tmp_path) == {CONFIG: b"theirs"}


def test_a_hub_repo_gets_an_upload_line_and_no_upload(fix, serve, tmp_path):
    files = encode(SAVED_BY_5) | {"processor_config.json": b"{}", "spiece.model": t5()["spiece.model"]}
    in_repo = {f"a b/{name}": data for name, data in files.items()} | {"a b/model.safetensors": b"0"}
    hub = serve(FakeRepo("o/m", in_repo))
    assert "never uploads" in fix("o/m", "--in-place", hub=hub, code=2).stderr
    [request] = fix("o/m", "--out", "out", hub=hub, run=call_json)["pull_requests"]
    assert shlex.split(request["command"])[:8] == [
        *("hf", "upload", "o/m", "out", ".", "--create-pr", "--include", f"a b/{CONFIG}")
    ]
    assert f"Under transformers {' and '.join(versions())}," in request["description"]
    assert contents(tmp_path / "out/a b").keys() == files.keys()
    assert [seen for seen in hub.log if "safetensors" in seen.path or "commit" in seen.path] == []


@pytest.mark.parametrize("source", ["hub", "cache"])
def test_the_upload_goes_to_the_revision_that_was_repaired(fix, serve, tmp_path, source):
    templates = {"additional_chat_templates/rag.jinja": b"{{ documents }}"}
    hub = serve(FakeRepo("o/m", SAVED_BY_5 | templates), FakeRepo("t5-small", SAVED_BY_5))
    commit, targets = hub.repos["o/m"].sha, {}
    for name, repo in hub.repos.items():
        files = {path: content.read() for path, content in repo.files.items()}
        snapshot = write_folder(
            tmp_path / f"hub/models--{name.replace('/', '--')}/snapshots/{repo.sha}", files
        )
        targets[name] = snapshot if source == "cache" else f"{name}@{repo.sha}"
    [request] = fix(targets["o/m"], "--out", "out", hub=hub, run=call_json)["pull_requests"]
    branch = f"tokenizer-fix-{commit[:7]}"
    assert request["command"].startswith(
        f"hf repos branch create o/m {branch} --revision {commit} && hf upload o/m out . --revision {branch} "
    )
    assert contents(tmp_path / "out").items() >= templates.items()
    output = fix(targets["t5-small"], hub=hub)
    assert ("hf upload" in output.stdout, "would create a new repo" in output.stderr) == (False, True)


@pytest.mark.parametrize(
    ("revision", "target"),
    [("main", "--create-pr"), ("dev", "--create-pr --revision dev"), ("refs/pr/1", "--revision refs/pr/1")],
)
def test_a_branch_or_a_pull_request_is_the_upload_s_target(revision, target):
    assert upload_command("o/m", revision, ["out", "."]) == f"hf upload o/m out . {target}"


def test_a_run_that_stops_halfway_says_what_it_wrote(fix, tmp_path, monkeypatch):
    for name in "ab":
        write_folder(tmp_path / "m" / name, SAVED_BY_5 | {JSON: b"\xef\xbb\xbf" + encode(SAVED_BY_5)[JSON]})
    rename = Path.replace

    def failing(path, target):
        if target == tmp_path / "m/b" / CONFIG:
            raise OSError(errno.EROFS, "Read-only file system")
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    errors = fix("m", "--in-place", "--format", "json", code=2).stderr
    assert f"Wrote the repair to {tmp_path / 'm/a'} ({JSON}, {CONFIG})" in errors
    assert f"m/b stopped (Read-only file system). It wrote {JSON}, and not {CONFIG}" in errors


def test_files_and_backups_keep_their_owner_and_mode(tmp_path):
    old = {CONFIG: b"old", "spiece.model": b"model"}
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    for path in (write_folder(tmp_path, old), *tmp_path.iterdir()):
        os.chown(path, *owner)
    (tmp_path / CONFIG).chmod(0o640)
    (tmp_path / "spiece.model").chmod(0o600)
    backup = write_in_place(tmp_path, old, old | {CONFIG: b"new", JSON: b"made"})
    assert {(path.stat().st_uid, path.stat().st_gid) for path in tmp_path.rglob("*")} == {owner}
    modes = [
        path.stat().st_mode & 0o777
        for path in (tmp_path / CONFIG, backup / f"{CONFIG}.orig", tmp_path / JSON)
    ]
    assert modes == [0o640, 0o640, 0o600]


def test_no_link_in_the_folder_leads_a_write_out_of_it(fix, tmp_path):
    write_folder(tmp_path / "mine", SAVED_BY_5)
    write_folder(tmp_path / "m/own", SAVED_BY_5)
    (tmp_path / "m/linked").symlink_to("../mine")
    (tmp_path / "m/latest").symlink_to("own")
    before = contents(tmp_path / "mine")
    results = by_name(fix("m", "--in-place", run=call_json, code=2))
    assert (results["linked"]["status"], results["own"]["backup"] is not None) == ("unchecked", True)

    (write_folder(tmp_path / "n", SAVED_BY_5) / BACKUP).mkdir()
    (tmp_path / "n" / BACKUP / "draft").symlink_to(tmp_path / "mine")
    assert "is a link" in fix("n", "--in-place", code=2).stderr
    assert contents(tmp_path / "mine") == before
