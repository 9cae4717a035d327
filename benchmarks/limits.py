"""The memory that the costliest files just inside the limits take, from disk and over HTTP."""

import json
from pathlib import Path

import tokcensus
from benchmarks.measure import crawl, crawl_arguments, python, report
from tests.hub_server import FakeHub, FakeRepo
from tokcensus.demo.builders import encode, pairs, t5, words
from tokcensus.files import limits


def _costly_folders() -> dict[str, dict[str, object]]:
    many_tags = pairs(*(f"field{n}" for n in range(limits.MAX_ADDED_TOKENS // 2 - 100)))
    large = t5("new", vocabulary=words(limits.MAX_PIECES - 200))
    # One character beyond Latin-1 makes Python hold the whole text in four bytes a character.
    wide_text = {
        "model": {"vocab": {}},
        "added_tokens": [],
        "note": "🙂" + "x" * (limits.MAX_FILE_BYTES - 200),
    }
    objects = b'{"a": [' + b'{"b":{}},' * (limits.MAX_JSON_VALUES // 4 - 10) + b"{}]}"
    return {
        "extra_ids": t5("old", count=0, slow=True, extra_ids=limits.MAX_EXTRA_IDS),
        "added tags": t5(added=many_tags),
        "long tokens": t5(added=[f"<{n}{'x' * 990}>" for n in range(limits.MAX_ADDED_CHARACTERS // 1000)]),
        "pieces": large | {"tokenizer.json": json.dumps(large["tokenizer.json"]).encode()},
        "JSON values": dict.fromkeys(
            ("tokenizer_config.json", "special_tokens_map.json", "config.json"), objects
        ),
        "bytes": t5() | {"tokenizer.json": wide_text},
    }


def limits_fit(scratch: Path) -> None:
    peaks = {}
    for number, (name, files) in enumerate(_costly_folders().items()):
        folder, contents = scratch / str(number), encode(files)
        folder.mkdir()
        for file, data in contents.items():
            (folder / file).write_bytes(data)
        runs = [python(*crawl_arguments(scratch / f"disk{number}", "--path", folder))]
        with FakeHub([FakeRepo("o/m", contents)]) as hub:
            runs.append(crawl(hub, scratch / f"http{number}"))
        assert (
            not tokcensus.open(scratch / f"disk{number}")
            .sql("FROM findings WHERE code = 'OVER_LIMIT'")
            .height
        )
        peaks[name] = max(run.peak_mib for run in runs)
    figure = "; ".join(f"{name} {peak:,.0f}" for name, peak in peaks.items())
    report("Peak MiB at each limit", figure, "under 2 GiB", max(peaks.values()) < 2048)
