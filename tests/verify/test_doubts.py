"""Where `verify` must not give the all-clear. These need a package index."""

import json

import pytest

from tests.helpers import CONFIG, JSON, MODEL, call_cli, edited, without, write_folder
from tests.hub_server import FakeRepo
from tests.queries.pipelines import word_pieces
from tests.verify.test_behaviour import NEW, OLD, by_name
from tokcensus.demo.builders import donut, pairs, t5


def test_a_gap_in_a_cache_or_a_class_that_takes_no_text_is_no_all_clear(run, tmp_path):
    no_unknown_token = {"type": "WordLevel", "vocab": {f"ACGT{n}": n for n in range(9)}, "unk_token": "?"}
    models = {
        "whole": t5("new"),
        "no-config": without(t5(), MODEL),
        "half": {CONFIG: t5()[CONFIG]},
        # Version 5 builds its own normalizer in place of the one in the file.
        "boxes": edited(word_pieces(40), CONFIG, tokenizer_class="LayoutLMv2Tokenizer", do_lower_case=False),
        "quoted-length": edited(word_pieces(40), CONFIG, model_max_length="512"),
        "mute": {
            CONFIG: {"tokenizer_class": "PreTrainedTokenizerFast"},
            JSON: word_pieces(model=no_unknown_token, added_tokens=[], post_processor=None)[JSON],
        },
    }
    for name, files in models.items():
        write_folder(
            tmp_path / f"hub/models--o--{name}/.no_exist/0", {MODEL: b""} if name != "no-config" else {}
        )
        write_folder(tmp_path / f"hub/models--o--{name}/snapshots/0", files)
    options = ("verify", "--transformers", OLD, NEW, "--hf-cache", "hub")
    found = by_name(run(*options, "--format", "json"))

    assert (found["o/whole"]["verdict"], found["o/no-config"]["verdict"]) == ("fixed", "unknown")
    assert "lacks its config.json" in found["o/no-config"]["cause"]
    assert "only partly downloaded" in found["o/half"]["cause"]
    assert (found["o/mute"]["verdict"], found["o/boxes"]["verdict"]) == ("unknown", "changed")
    difference = found["o/boxes"]["differences"][0]
    assert (difference["aspect"], difference["cause"]) == ("ids", "normalizer")
    assert difference["before"][0] == "[CLS]"
    assert "raises an error on every text: TypeError" in found["o/quoted-length"]["cause"]
    comment = run(*options, "--format", "markdown")
    assert (comment.startswith("**Not compared: 4 of 6 tokenizers.**"), "o/" in comment) == (True, False)

    # Another comparison, which finds the last build's loads in the cache.
    found = by_name(run("verify", "--transformers", NEW, NEW, "--hf-cache", "hub", "--format", "json"))
    verdicts = [found[f"o/{name}"]["verdict"] for name in ("whole", "mute", "quoted-length")]
    assert verdicts == ["same", "unknown", "unknown"]


def test_a_listing_that_breaks_off_does_not_pass_the_gate(serve, run):
    hub = serve(FakeRepo("o/first", t5()), FakeRepo("o/second", t5()), page_size=1)
    hub.fault = lambda kind, request: 403 if "cursor" in request.query else None
    options = ("--transformers", OLD, OLD, "--author", "o", "--fail-on-change", "--format", "markdown")
    result = call_cli("verify", *options, hub=hub, code=2)
    assert result.stdout.startswith("**The crawl is incomplete: the listing did not finish")
    assert "What it missed may have changed" in result.stderr
    call_cli("verify", *options, "--allow-unchecked", hub=hub)


def test_a_base_that_is_loaded_by_its_name_does_not_cover_its_fine_tunes(serve, run):
    hub = serve(
        FakeRepo("naver-clova-ix/donut-base", donut(), downloads=10_000),
        FakeRepo("o/tuned", donut(pairs("total")), downloads=1),
    )
    options = ("--transformers", NEW, "--repo", *hub.repos, "--cover", "99%", "--format", "json")
    assert json.loads(run("verify", *options, hub=hub))["left_out"]["variants"] == 0


@pytest.mark.parametrize(("source", "cause"), [("--repo", "o/gated: gated"), ("--path", "name its folder")])
def test_nothing_to_verify_says_why(serve, tmp_path, source, cause):
    inputs = {"--repo": "o/gated", "--path": write_folder(tmp_path, t5()) / JSON}
    hub = serve(FakeRepo("o/gated", t5(), gated=True))
    error = call_cli("verify", "--transformers", OLD, source, inputs[source], hub=hub, code=2).stderr
    assert cause in error.splitlines()[-1]
