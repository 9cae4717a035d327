import contextlib
import functools
import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import msgspec
import pytest
from filelock import FileLock
from huggingface_hub import constants

import tokcensus
from tokcensus import cli
from tokcensus.builds.cache import cache_root
from tokcensus.checking.rules import check_folders
from tokcensus.crawl.hub_crawl import CrawlOptions, crawl_hub
from tokcensus.crawl.publish import publish_files
from tokcensus.demo.builders import encode
from tokcensus.derive.judge import reads_loads
from tokcensus.facts.describe import Batch
from tokcensus.files.records import FileRef, Folder, whole_blob
from tokcensus.hub.client import HubClient
from tokcensus.parse.reader import FolderReader
from tokcensus.query.catalog import questions, rules
from tokcensus.sources.local import find_inputs, read_input
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope
from tokcensus.store.snapshots import read_repos

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(
    not (SHARED / "corpus").is_dir(), reason="the corpus in ../shared is absent"
)

CONFIG, MAP, ADDED, JSON = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "tokenizer.json",
)
SPIECE, MODEL = "spiece.model", "config.json"
BERT = {CONFIG: {"tokenizer_class": "BertTokenizer"}, MODEL: {"model_type": "bert"}}
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 791656\n"
# Among a command's arguments, it lets the command make the real loads that it makes by default.
LOADS = "with its default loads"
LOAD_CODES = {code for code, rule in rules().items() if reads_loads(rule)}
# Less those that also need a base.
ON_LOADS = {code for code in LOAD_CODES if not rules()[code].needs_base}
PAIR = ("4.57.6", "5.27.1")
# Root reads any folder, unless it starts a program so.
WITHOUT_ROOTS_RIGHTS = ("setpriv", "--bounding-set=-dac_override,-dac_read_search") * (os.geteuid() == 0)


def without(files, *names):
    return {name: value for name, value in files.items() if name not in names}


def edited(files, name, **changes):
    return files | {name: files.get(name, {}) | changes}


def unset(files, *keys):
    return files | {CONFIG: without(files[CONFIG], *keys)}


def write_folder(folder, files):
    for name, data in encode(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def in_memory(files, reading="exact"):
    blobs = {name: whole_blob(data) for name, data in sorted(encode(files).items())}
    folder = Folder("", tuple(FileRef(name, blob.key) for name, blob in blobs.items()), reading)
    return folder, {blob.key: blob for blob in blobs.values()}.__getitem__


def batch_of(files, reading="exact"):
    folder, lookup = in_memory(files, reading)
    reader, batch = FolderReader(lookup), Batch()
    batch.add(reader, reader.input(folder))
    return batch


def described(files, reading="exact"):
    """The facts of all groups side by side, and the tokens."""
    batch = batch_of(files, reading)
    groups = map(msgspec.structs.asdict, msgspec.structs.astuple(batch.facts[0]))
    facts = SimpleNamespace(**{name: value for group in groups for name, value in group.items()})
    return facts, batch.token_sets[facts.token_set_id].tokens


def facts_of(files, reading="exact"):
    return described(files, reading)[0]


def all_checked(folders, reading="exact"):
    """As in the JSON of `check --no-verify`. Judging many at once takes hardly longer than judging one."""
    blobs = {(blob := whole_blob(data)).key: blob for files in folders for data in encode(files).values()}
    return msgspec.to_builtins(
        check_folders([in_memory(files, reading)[0] for files in folders], blobs.__getitem__)
    )


def cache_without_results(folder):
    """A value for TOKCENSUS_CACHE. It shares the installed builds, which take seconds to make."""
    (installed := cache_root() / "environments").mkdir(parents=True, exist_ok=True)
    (cache := folder / "cache").mkdir()
    (cache / "environments").symlink_to(installed)
    return str(cache)


def all_loaded(folders, scratch, builds=PAIR):
    """By name, as in the JSON of `check` with real loads."""
    for name, files in folders.items():
        write_folder(scratch / "folders" / name, files)
    cache = cache_without_results(scratch)
    result = call_json("check", scratch / "folders", "--transformers", *builds, code=1, TOKCENSUS_CACHE=cache)
    return {one["repo_id"].partition("/")[0]: one for one in [result, *result["other_tokenizers"]]}


def checked(files, reading="exact"):
    return all_checked([files], reading)[0]


def crawl(hub, store, *, token=None, options=None, derives=False, **scope):
    """Unless it `derives`, the crawl's tables wait for the first query, since many are never asked for."""
    source = "repos" if "inputs" in scope else "listing"
    scope = Scope(source, hub.url, **({"families": ("t5", "donut")} if source == "listing" else {}) | scope)
    with contextlib.nullcontext() if derives else mock.patch("tokcensus.crawl.hub_crawl.crawl_tables"):
        return crawl_hub(Store(store), HubClient(hub.url, token), scope, options or CrawlOptions())


def crawl_paths(store, *paths):
    return publish_files(Store(store), Scope("paths"), map(read_input, find_inputs(paths)))


def rows(store, sql):
    files = sorted(path for path in Path(store).rglob("*") if path.suffix in (".json", ".parquet"))
    return _opened(store, tuple((path, path.stat().st_mtime_ns) for path in files)).sql(sql).rows()


@functools.lru_cache(2)
def _opened(store, files):
    """Opening takes far longer than a query, so it is done again only once the store has changed."""
    return tokcensus.open(store)


def made_once(tmp_path_factory, name, make):
    """A folder that `make` fills, shared by all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{folder}.lock"):
        if not (done := folder.with_suffix(".done")).exists():
            make(folder)
            done.touch()
    return folder


def crawled(store):
    """The repos as the last crawl wrote them. Unlike `rows`, this spares making the crawl's tables."""
    return {repo.repo_id: repo for repo in read_repos(Store(store), Store(store).manifest())}


def statuses(store):
    return {repo_id: repo.status for repo_id, repo in crawled(store).items()}


def changes(store):
    return dict(rows(store, "SELECT repo_id, change FROM changes"))


def cli_environment(hub=None, **variables):
    """Offline unless given a Hub on loopback, so that no test reaches the live one by accident."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    where = {"HF_ENDPOINT": hub.url, "NO_PROXY": "127.0.0.1"} if hub else {"HF_HUB_OFFLINE": "1"}
    return inherited | {"HF_HOME": os.devnull, "HF_TOKEN_PATH": os.devnull} | where | variables


def without_loads(arguments):
    """A real load takes seconds, so a command makes none unless the test names builds or passes LOADS."""
    loads_by_default = arguments[:1] in (("crawl",), ("periodic",), ("check",))
    asks_for_loads = any(word in ("--verify", "--transformers", LOADS) for word in arguments)
    added = ["--no-verify"] if loads_by_default and not asks_for_loads else []
    return [str(word) for word in (*arguments[:1], *added, *arguments[1:]) if word != LOADS]


def cli_command(*arguments, short_report=False):
    program = ["-P", ROOT / "tests/short_report.py"] if short_report else ["-P", "-m", "tokcensus"]
    return [sys.executable, *map(str, program), *without_loads(arguments)]


def run_cli(*arguments, hub=None, code=0, short_report=False, prefix=(), cwd=None, **variables):
    """In a process of its own. Starting one takes up to a second, so most tests use `call_cli`."""
    command = [*prefix, *cli_command(*arguments, short_report=short_report)]
    environment = cli_environment(hub, **variables)
    result = subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True, timeout=300)
    assert result.returncode == code, result.stderr
    assert "Traceback" not in result.stderr
    return result


def cli_json(*arguments, **options):
    return json.loads(run_cli(*arguments, "--format", "json", **options).stdout)


def call_cli(*arguments, hub=None, code=0, figures=None, **variables):
    """Like `run_cli`, in this process. Drawing is slow, so `figures` can name the questions of a report."""
    asked = questions() if figures is None else {name: questions()[name] for name in figures}
    # huggingface_hub reads these from the environment only when it is imported.
    hub_settings = {"ENDPOINT": hub and hub.url, "HF_HUB_OFFLINE": not hub, "HF_TOKEN_PATH": os.devnull}
    with (
        mock.patch.dict(os.environ, cli_environment(hub, **variables), clear=True),
        mock.patch.multiple(constants, HF_HUB_DISABLE_IMPLICIT_TOKEN=False, **hub_settings),
        mock.patch("sys.argv", ["tokcensus", *without_loads(arguments)]),
        mock.patch("gc.freeze"),  # meant for a process that is about to exit
        mock.patch("tokcensus.report.build.questions", return_value=asked),
        mock.patch("tokcensus.report.build.worker_pool", return_value=ThreadPoolExecutor(1)),
        contextlib.redirect_stdout(io.StringIO()) as stdout,
        contextlib.redirect_stderr(io.StringIO()) as stderr,
        pytest.raises(SystemExit) as ending,
    ):
        cli.main()
    assert ending.value.code == code, stderr.getvalue()
    assert "Traceback" not in stderr.getvalue()
    return SimpleNamespace(stdout=stdout.getvalue(), stderr=stderr.getvalue())


def call_json(*arguments, **options):
    return json.loads(call_cli(*arguments, "--format", "json", **options).stdout)
