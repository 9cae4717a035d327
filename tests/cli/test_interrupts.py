import subprocess
import sys
import tomllib

import pytest

from tests.helpers import ROOT, cli_environment

MODULE, FUNCTION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"][
    "tokcensus"
].split(":")
AS_SCRIPT = f"from {MODULE} import {FUNCTION}; {FUNCTION}()"
AS_MODULE = "import runpy; runpy.run_module('tokcensus', run_name='__main__')"
PRELUDE = """
import signal, sys, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)
"""
DURING_AN_IMPORT = """
sys.addaudithook(lambda event, args: event == "import" and args[0] == "typer" and ctrl_c())
"""
# Stands in for a command that takes a while.
COMMAND = """
import tokcensus.cli
def command():
    {}
    time.sleep(20)
tokcensus.cli.main = command
"""
IN_A_FINALIZER = COMMAND.format("type('Doomed', (), {'__del__': ctrl_c})()")
IN_A_QUERY = COMMAND.format(
    "import duckdb, os, threading; threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()\n"
    "    while True: duckdb.execute('SELECT sum(hash(range)) FROM range(5_000_000)')"
)


@pytest.mark.parametrize(
    ("moment", "start"),
    [
        pytest.param(DURING_AN_IMPORT, AS_SCRIPT, id="import, script"),
        pytest.param(DURING_AN_IMPORT, AS_MODULE, id="import, module"),
        pytest.param(IN_A_FINALIZER, AS_SCRIPT, id="finalizer"),
        pytest.param(IN_A_QUERY, AS_SCRIPT, id="query"),
    ],
)
def test_ctrl_c_exits_130_quietly(tmp_path, moment, start):
    command = [sys.executable, "-c", PRELUDE + moment + start, "demo", "--store", tmp_path]
    result = subprocess.run(command, env=cli_environment(), capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (130, "")
