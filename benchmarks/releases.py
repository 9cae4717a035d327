"""Ranges of releases: `verify` against a shell loop, many texts, and the answers of the reference."""

import json
import random
import shutil
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from uv import find_uv_bin

from benchmarks.measure import NO_REFERENCE_FOLDERS, python, report, timed, unpack_reference_folders
from tests.comparison.change_cases import METASPACE_ALONE
from tests.fix.helpers import by_name, observed
from tests.helpers import cache_without_results, write_folder
from tests.verify.reference import expected_cells, held_against_reference
from tokcensus.builds.releases import releases_in
from tokcensus.builds.specs import LATEST, Range
from tokcensus.comparison.texts import BUILT_IN_TEXTS

_TOKCENSUS = (sys.executable, "-m", "tokcensus")


def timeline(scratch: Path) -> None:
    """Each side starts with no environment, and with an empty cache of uv's."""
    if not (root := unpack_reference_folders(scratch)):
        report("`verify` over a range", NO_REFERENCE_FOLDERS)
        return
    working = [name for name, cells in expected_cells().items() if cells["4.46.3"] == "A1"]
    names = [working[at * len(working) // 12] for at in range(12)]
    folders = [shutil.copytree(root / name, scratch / "twelve" / name) for name in names]
    (texts := scratch / "texts.json").write_text(json.dumps([text.text for text in BUILT_IN_TEXTS]))
    (environments := scratch / "loop").mkdir()
    releases = releases_in(Range("4.46", LATEST))

    script = (
        Path(__file__).with_name("every_release.sh"),
        find_uv_bin(),
        sys.executable,
        environments,
        texts,
    )
    loop = timed(*script, *folders, given="\n".join(releases), UV_CACHE_DIR=str(scratch / "uv-loop"))
    command = (
        *_TOKCENSUS,
        "verify",
        "--transformers",
        "4.46..latest",
        "--path",
        scratch / "twelve",
        "--format",
        "json",
    )
    empty = {"TOKCENSUS_CACHE": str(scratch / "cache"), "UV_CACHE_DIR": str(scratch / "uv")}
    cold, warm = timed(*command, **empty), timed(*command, **empty)

    first, again = json.loads(cold.output), json.loads(warm.output)
    assert first["tokenizers"] == again["tokenizers"]
    assert all(len((environments / f"{one}.jsonl").read_text().splitlines()) == 12 for one in releases)
    figure = (
        f"{loop.seconds / cold.seconds:.2f}x as fast ({cold.seconds:.0f} s against {loop.seconds:.0f} s); "
        f"{cold.cpu_seconds:.0f} CPU-seconds against {loop.cpu_seconds:.0f}; "
        f"{first['loads_run']} loads against {12 * len(releases)}"
    )
    report(f"`verify`, 12 folders and {len(releases)} releases", figure, "1x", cold.seconds <= loop.seconds)
    report(
        "The same again",
        f"{again['loads_run']} loads, {warm.seconds:.1f} s",
        "no load",
        not again["loads_run"],
    )


def many_texts(scratch: Path) -> None:
    draw, words = (
        random.Random(0),
        ["the", "red", "fox", "walks", "over", "a", "", "lazy", "dog", "and", "12", "cats"],
    )
    lines = (f"{' '.join(draw.choices(words, k=20))} {number}\n" for number in range(100_000))
    (texts := scratch / "texts.txt").write_text("".join(lines))
    inputs = ("--path", write_folder(scratch / "model", METASPACE_ALONE), "--texts", texts)
    runs = []
    for last in ("5.1", "5.10"):
        (own := scratch / last).mkdir()
        command = (
            "verify",
            "--transformers",
            f"4.57..{last}",
            *inputs,
            "--changed-texts",
            own / "changed.jsonl",
        )
        runs.append(
            python("-m", "tokcensus", *command, variables={"TOKCENSUS_CACHE": cache_without_results(own)})
        )
    few, many = runs
    figure = (
        f"{many.peak_mib / few.peak_mib:.2f}x the memory of 3 builds ({many.peak_mib:.0f} MiB against "
        f"{few.peak_mib:.0f}, in the largest process); {many.seconds:.0f} s against {few.seconds:.0f} s"
    )
    report("`verify`, 100,000 texts and 12 builds", figure, "no growth", many.peak_mib < 1.1 * few.peak_mib)


def timeline_reference(scratch: Path) -> None:
    if not (root := unpack_reference_folders(scratch)):
        report("Timelines", NO_REFERENCE_FOLDERS)
        return
    builds = next(iter(expected_cells().values()))
    command = (*_TOKCENSUS, "verify", "--transformers", *builds, "--path", root, "--format", "json")
    result = json.loads(timed(*command, TOKCENSUS_CACHE=cache_without_results(scratch)).output)
    tally, wrong = held_against_reference(result)
    for (wanted, said), count in sorted(tally.items()):
        report(f"The reference shows {wanted}, and `verify` says {said}", f"{count:,} cells")
    report("Cells that disagree", f"{len(wrong)} of {tally.total():,} {wrong or ''}", "none", not wrong)


def fix_targets(scratch: Path) -> None:
    if not (root := unpack_reference_folders(scratch)):
        report("`fix --target`", NO_REFERENCE_FOLDERS)
        return
    command = (
        *_TOKCENSUS,
        "fix",
        root,
        "--target",
        "5.0..latest",
        "--out",
        scratch / "out",
        "--format",
        "json",
    )
    report_repairs(by_name(json.loads(timed(*command, codes=(0, 1, 2)).output)), root, scratch / "out")


def report_repairs(results: dict[str, Any], given: Path, out: Path) -> None:
    """Loads the edited folders under seven releases, with a script that shares no code with `fix`."""
    expected = expected_cells()
    builds = list(next(iter(expected.values())))
    targets = [build for build in builds if build.startswith("5.")]
    later = {name: {cells[build] for build in builds[1:]} for name, cells in expected.items()}
    changing = {name for name, cells in later.items() if len(cells) > 1 and cells - {"fails", "stub"}}
    edited = [name for name, row in results.items() if row["edits"]]
    seen = observed([side / name for name in edited for side in (given, out)], builds)

    def behaviour(build: str, folder: Path) -> object:
        return seen[build][folder] and (seen[build][folder]["ids"], seen[build][folder]["decoded"])

    kept, harmed = set(), set()
    for name in edited:
        wanted = behaviour(results[name]["reference"]["transformers"], given / name)
        holding = {build for build in builds if behaviour(build, out / name) == wanted}
        kept |= {name} if holding.issuperset(targets) else set()
        harmed |= {
            (name, build) for build in set(builds) - holding if behaviour(build, given / name) == wanted
        }
    share = f"{len(kept & changing)} of {len(changing)}; missed: {', '.join(sorted(changing - kept))}"
    report(
        "Folders that change, and keep the promise", share, "90%", len(kept & changing) >= 0.9 * len(changing)
    )
    whole = sum(results[name]["status"] == "repaired" for name in kept & changing)
    report("Of those, proved under every release of the range", str(whole))
    report("Of those, with their class", str(sum(results[name]["keeps_class"] for name in kept & changing)))
    report(
        "Of those, also once saved again", str(sum(results[n]["survives_saving"] for n in kept & changing))
    )
    report(
        "Folders that a release now loads otherwise than it should", str(sorted(harmed)), "none", not harmed
    )
    others = Counter(row["status"] for name, row in results.items() if name not in changing)
    report("The other folders", ", ".join(f"{count} {status}" for status, count in others.most_common()))
