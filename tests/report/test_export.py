import resource
import subprocess

import pytest

from tests.helpers import cli_command, cli_environment


@pytest.mark.slow
def test_a_full_disk_is_a_message_and_leaves_no_half_export(demo_store, tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))  # room for the first view only

    out = tmp_path / "out"
    command = cli_command("export", out, "--store", demo_store)
    environment = cli_environment(PYTHONDONTWRITEBYTECODE="1")  # the limit would cut a .pyc short
    result = subprocess.run(
        command, env=environment, capture_output=True, text=True, preexec_fn=fill_the_disk
    )
    assert (result.returncode, result.stderr) == (2, f"tokcensus: cannot export to {out}: File too large\n")
    assert not out.exists()
