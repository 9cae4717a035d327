import asyncio
import contextlib
import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.helpers import BERT, CONFIG, MAP, call_cli, cli_command, cli_environment, edited, write_folder
from tests.verify.test_behaviour import NEW, OLD
from tests.verify.test_gate import ENDLESS_CHAT
from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder, lay_out
from tokcensus.builds.specs import requirement
from tokcensus.builds.workers import Limits, Worker
from tokcensus.demo.builders import encode, t5
from tokcensus.errors import TokcensusError

# Misbehaves as the folder's name says.
UNRULY_TRANSFORMERS = """
import os, pickle, socket, subprocess, time

class AutoTokenizer:
    def from_pretrained(folder, trust_remote_code):
        print("noise")
        if folder == "crash":
            os.abort()
        if folder == "hang":
            time.sleep(600)
        if folder == "greedy":
            bytearray(2**31)
        if folder == "aborted":
            os.write(2, b"memory allocation of 4096 bytes failed")
            os.abort()
        if folder == "wrapped":
            try:
                bytearray(2**31)
            except MemoryError:
                raise ValueError("Converting from SentencePiece failed")
        if folder == "online":
            socket.socket().connect(("127.0.0.1", int(open("port").read())))
        if folder == "pickled":
            pickle.load(open("vocab.pkl", "rb"))
        if folder == "reading":
            open("../secret").read()
        if folder == "writing":
            open("../written", "w")
        if folder == "running":
            subprocess.run(["/bin/true"])
        raise ValueError(trust_remote_code, os.environ.get("HF_TOKEN"), os.environ["HF_HUB_OFFLINE"])
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces all the limits")


@pytest.fixture
def load_all(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (next(tmp_path.glob("env/lib/*/site-packages")) / "transformers.py").write_text(UNRULY_TRANSFORMERS)
    (tmp_path / "scratch").mkdir()

    async def load(names):
        worker = Worker(Build("0", "0", tmp_path / "env/bin/python"), tmp_path / "scratch", Limits(3, 2**29))
        results = [await worker.ask("load", ".", name=name) for name in names]
        await worker.stop()
        return results

    return lambda *names: asyncio.run(load(names))


def test_a_crash_a_hang_or_a_greedy_load_is_a_result(load_all, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    results = load_all("crash", "hang", "greedy", "aborted", "wrapped", "plain")
    assert [result["outcome"] for result in results] == ["crash", "timeout", *["memory"] * 3, "fails"]
    assert results[-1]["error"] == "ValueError: (False, None, '1')"


class MakesAFolder:
    def __reduce__(self):
        return os.mkdir, ("made",)


def test_a_load_gets_no_network_and_reads_no_pickle(load_all, tmp_path, serve):
    port = serve().url.rpartition(":")[2].encode()
    write_folder(tmp_path / "scratch", {"port": port, "vocab.pkl": pickle.dumps(MakesAFolder(), 0)})
    online, pickled = load_all("online", "pickled")
    assert (online["outcome"], "network is off" in online["error"]) == ("unknown", True)
    assert (pickled["outcome"], "a pickle can run code" in pickled["error"]) == ("unknown", True)
    assert not (tmp_path / "scratch/made").exists()


def test_the_kernel_keeps_a_load_to_its_folder(load_all, tmp_path):
    if not pytest.importorskip("landlockpy").supported():
        pytest.skip("this kernel has no Landlock")
    (tmp_path / "secret").write_text("secret")
    results = load_all("reading", "writing", "running")
    assert [("Permission denied" in row["error"], row["outcome"]) for row in results] == [
        (True, "unknown")
    ] * 3
    assert not (tmp_path / "written").exists()


def test_no_path_in_a_config_leads_out_of_the_folder(tmp_path):
    paths = {
        "vocab_file": "0/vocab.txt",
        "merges": "/home/me/merges.txt",
        "init_inputs": ["../../secret"],
        "mecab_kwargs": {"mecab_option": "-r /home/me/rc"},
        "fast_tokenizer_files": ["~/me/tokenizer.1.json"],
        "spm_file": "C:\\Users\\me\\a.model",
    }
    texts = {"eos_token": "/end", "additional_special_tokens": ["../"], "chat_template": "a /b", "x": "/"}
    lay_out(tmp_path, LoadFolder("a", "0", ""), encode({CONFIG: paths | texts, MAP: paths}))
    for name in (CONFIG, MAP):
        written = (tmp_path / "a/0" / name).read_text()
        assert (
            written.count('"outside-the-folder/'),
            "me" in written.replace("mecab", "").replace("merges", ""),
        ) == (6, False)
    lay_out(tmp_path, LoadFolder("b", "0", ""), plain := encode({CONFIG: texts}))
    assert (tmp_path / "b/0" / CONFIG).read_bytes() == plain[CONFIG]


@pytest.mark.parametrize("file", [CONFIG, MAP])
def test_a_file_that_a_config_names_reaches_no_output(tmp_path, file):
    secrets = ["[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]", *(f"hunter{number}" for number in range(20))]
    write_folder(tmp_path, {"secret.txt": "\n".join(secrets).encode()})
    own = "\n".join([*secrets[:5], *"abcdefox"]).encode()
    files = edited(BERT, file, vocab_file=str(tmp_path / "secret.txt")) | {"vocab.txt": own}
    folder = write_folder(tmp_path / "m", files)
    shown = call_cli("verify", "--transformers", OLD, NEW, "--path", folder, "--format", "json").stdout
    fixing = subprocess.run(
        cli_command("fix", folder, "--out", tmp_path / "out"),
        env=cli_environment(),
        capture_output=True,
        text=True,
    )
    written = "".join(path.read_text() for path in tmp_path.glob("out/*"))
    assert fixing.returncode in (0, 1), fixing.stderr
    assert "hunter" not in shown + fixing.stdout + written


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_worker_dies_with_its_parent(tmp_path, ending):
    folder = write_folder(tmp_path / "m", edited(t5(), CONFIG, chat_template=ENDLESS_CHAT))
    command = cli_command("verify", "--transformers", NEW, "--path", folder)
    with subprocess.Popen(command, env=cli_environment(TMPDIR=str(tmp_path))) as parent:
        workers, deadline = [], time.monotonic() + 120
        # By then it has imported transformers, and is in the loop.
        while not any(worker.cpu_times().user > 5 for worker in workers) and time.monotonic() < deadline:
            time.sleep(0.2)
            with contextlib.suppress(psutil.Error):
                workers = [
                    c for c in psutil.Process(parent.pid).children() if "main.py" in " ".join(c.cmdline())
                ]
        parent.send_signal(ending)
    _, alive = psutil.wait_procs(workers, timeout=5)
    running = [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE]
    for worker in running:
        worker.kill()
    assert (len(workers), running) == (1, [])
    assert ending == signal.SIGKILL or not list(tmp_path.glob("tokcensus-*"))


def test_specs(tmp_path):
    (tmp_path / "setup.py").touch()
    assert requirement("4.57.6") == "transformers==4.57.6"
    assert requirement("5") == "transformers==5.*"
    assert requirement("https://example.org/t.git@pr") == "transformers @ git+https://example.org/t.git@pr"
    assert requirement(str(tmp_path)) == f"transformers @ {tmp_path.as_uri()}"
    with pytest.raises(TokcensusError, match="not a version"):
        requirement(str(Path(tmp_path, "missing")))
