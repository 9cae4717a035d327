"""Writes the samples of the current store and export formats: `python -m tests.store.make_samples`.

Once a format is released, its sample never changes.
"""

import shutil
import tempfile
from pathlib import Path

from tests.comparison.change_cases import METASPACE_ALONE, SLOW_PIPELINE, T5
from tests.helpers import PAIR, call_cli
from tests.hub_server import FakeHub, FakeRepo
from tests.verify.test_gate import CHAT, JAPANESE
from tokcensus.demo.builders import t5, words
from tokcensus.store.exports import EXPORT_FORMAT
from tokcensus.store.manifest import FORMAT_VERSION

HERE = Path(__file__).parent
REPOS = [
    FakeRepo(
        "example/gated",
        T5 | {"chat_template.jinja": CHAT, "additional_chat_templates/rag.jinja": CHAT},
        gated=True,
    ),
    FakeRepo("example/japanese", JAPANESE),
    FakeRepo("example/large", t5(vocabulary=words(3000)), base_model="outside/base"),
    FakeRepo("outside/base", t5(count=4, vocabulary=words(3000))),
    FakeRepo("example/lookalike", t5(count=4, slow=True) | {"my_tokenizer.model": b"0"}),
    FakeRepo("example/pipeline", SLOW_PIPELINE),
    FakeRepo("example/spaces", METASPACE_ALONE),
]

if __name__ == "__main__":
    sample, export = HERE / f"format-{FORMAT_VERSION}", HERE / f"export-{EXPORT_FORMAT}"
    for old in (sample, export):
        shutil.rmtree(old, ignore_errors=True)
    with tempfile.TemporaryDirectory() as store, FakeHub(REPOS, approves_gated=True) as hub:
        call_cli(
            "crawl", "--author", "example", "--verify", *PAIR, "--store", store, hub=hub, HF_TOKEN=hub.token
        )
        for folder in ("blobs", "snapshots", "observations"):
            shutil.copytree(Path(store, folder), sample / folder)
        call_cli("export", export, "--store", store)
    for path in export.iterdir():
        if not path.name.startswith("store"):
            path.unlink()
