"""The weekly workflow's store script, against a `gh` that keeps its one release in a folder."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.helpers import ROOT, rows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script is for GitHub's Linux runners")

GH = """#!/usr/bin/env bash
set -eu
[[ -n ${FAIL_ON:-} && "$*" == *$FAIL_ON* ]] && exit 1
case $2 in
  list) [ ! -d "$RELEASE" ] || echo census-store ;;
  view) ls -r "$RELEASE" ;;
  create) mkdir "$RELEASE" ;;
  upload) cp "${@:4}" "$RELEASE" ;;
  download) cp "$RELEASE"/$5 "$7" ;;
  delete-asset) rm "$RELEASE/$4" ;;
  *) exit 2 ;;
esac
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "gh").write_text(GH)
    (tmp_path / "gh").chmod(0o755)
    settings = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "RELEASE": str(tmp_path / "release")}

    def run(*arguments, **variables):
        command = [ROOT / ".github/store.sh", *arguments]
        return subprocess.run(command, env=os.environ | settings | variables, capture_output=True, text=True)

    return run


def save(script, store, text, **variables):
    (store / "work").mkdir(parents=True, exist_ok=True)
    (store / "work/journal.sqlite").touch()
    (store / "note").write_text(text)
    return script("save", store, **variables).returncode


@pytest.mark.slow
def test_a_store_comes_back_whole_from_several_parts(script, demo_store, store, tmp_path):
    assert script("save", demo_store, STORE_PART_BYTES="500K").returncode == 0
    assert len(list(tmp_path.glob("release/*.tar.*"))) > 1
    assert script("restore", store).returncode == 0
    assert rows(store, "tokenizers") == rows(demo_store, "tokenizers")


def test_a_missing_store_is_an_error_unless_a_new_one_is_asked_for(script, store):
    result = script("restore", store)
    assert (result.returncode, "holds no store" in result.stderr) == (1, True)
    assert script("restore", store, "--or-start-empty").returncode == 0
    assert script("restore", store, "--or-start-empty", FAIL_ON="list").returncode == 1


def test_the_newest_whole_save_is_restored_and_one_spare_is_kept(script, store, tmp_path):
    assert [save(script, store, text) for text in ("first", "second", "third")] == [0, 0, 0]
    assert len(list(tmp_path.glob("release/*"))) == 4
    assert save(script, store, "cut short", FAIL_ON="sha256") == 1
    script("restore", tmp_path / "restored", "--or-start-empty")
    assert (tmp_path / "restored/note").read_text() == "third"


def test_a_folder_with_no_crawl_is_not_saved(script, demo_store, tmp_path):
    shutil.copytree(demo_store / "snapshots", tmp_path / "unpacked/store/snapshots")
    result = script("save", tmp_path / "unpacked")
    assert (result.returncode, "holds no crawl" in result.stderr) == (1, True)
    assert not (tmp_path / "release").exists()


def test_a_damaged_save_is_refused_and_the_error_leads_to_the_spare(script, store, tmp_path):
    assert [save(script, store, text) for text in ("spare", "sound")] == [0, 0]
    part = max(tmp_path.glob("release/*.tar.*"))
    part.write_bytes(part.read_bytes().replace(b"sound", b"wrong"))
    result = script("restore", tmp_path / "restored")
    assert result.returncode == 1
    (tmp_path / "release" / result.stderr.split()[-1].rstrip(".")).unlink()
    assert script("restore", tmp_path / "restored").returncode == 0
    assert (tmp_path / "restored/note").read_text() == "spare"
