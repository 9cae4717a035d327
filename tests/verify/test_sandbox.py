import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from tokcensus.errors import TokcensusError
from tokcensus.verify.environments import Build, requirement
from tokcensus.verify.sandbox import Limits, Worker

# Misbehaves as the folder's name says.
UNRULY_TRANSFORMERS = """
import os, socket, time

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
        raise ValueError(trust_remote_code, os.environ.get("HF_TOKEN"), os.environ["HF_HUB_OFFLINE"])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_crash_a_hang_or_a_greedy_load_is_a_result(tmp_path, monkeypatch, serve):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (next(tmp_path.glob("env/lib/*/site-packages")) / "transformers.py").write_text(UNRULY_TRANSFORMERS)
    (tmp_path / "port").write_text(serve().url.rpartition(":")[2])

    async def load_all():
        worker = Worker(Build("0", "0", tmp_path / "env/bin/python"), tmp_path, Limits(3, 2**29))
        names = ("crash", "hang", "greedy", "aborted", "wrapped", "online", "plain")
        results = [await worker.ask("load", ".", name=name) for name in names]
        await worker.stop()
        return results

    results = asyncio.run(load_all())
    assert [result["outcome"] for result in results] == [
        "crash",
        "timeout",
        *["memory"] * 3,
        "fails",
        "fails",
    ]
    assert "network is off" in results[-2]["error"]
    assert results[-1]["error"] == "ValueError: (False, None, '1')"


def test_specs(tmp_path):
    (tmp_path / "setup.py").touch()
    assert requirement("4.57.6") == "transformers==4.57.6"
    assert requirement("5") == "transformers==5.*"
    assert requirement("https://example.org/t.git@pr") == "transformers @ git+https://example.org/t.git@pr"
    assert requirement(str(tmp_path)) == f"transformers @ {tmp_path.as_uri()}"
    with pytest.raises(TokcensusError, match="not a version"):
        requirement(str(Path(tmp_path, "missing")))
