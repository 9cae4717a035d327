"""The command that compares real builds of transformers."""

from __future__ import annotations

import os
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.builds.specs import check_specs
from tokcensus.cli.crawl_inputs import crawl_inputs
from tokcensus.cli.crawl_options import Author, HfCache, Paths, Repos
from tokcensus.cli.options import (
    DEFAULT_STORE,
    CoverOption,
    FindingOption,
    PackagesOption,
    SnapshotOption,
    TextsOption,
    WhereOption,
    parse_share,
)
from tokcensus.cli.output import print_json, warn
from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store

if TYPE_CHECKING:
    from tokcensus.builds.series import BuildSeries
    from tokcensus.query.survey import Survey
    from tokcensus.verify.run import TokenizerFilter


class VerifyFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


def verify(
    specs: Annotated[
        list[str] | None,
        typer.Option(
            "--transformers",
            metavar="SPEC...",
            help="Versions, `latest`, ranges such as 4.46..latest, checkouts, git URLs or Python "
            "environments; the older first.  [default: 4.57 latest]",
        ),
    ] = None,
    paths: Paths = None,
    hf_cache: HfCache = None,
    repos: Repos = None,
    author: Author = None,
    where: WhereOption = None,
    findings: FindingOption = None,
    cover: CoverOption = "100%",
    texts: TextsOption = None,
    changed_texts: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="JSON Lines of your texts whose ids change under the last build."),
    ] = None,
    fails_on_change: Annotated[
        bool,
        typer.Option(
            "--fail-on-change",
            help="Exit 1 if any tokenizer changed or broke under any build, and 2 if any was not compared.",
        ),
    ] = False,
    allows_unchecked: Annotated[
        bool, typer.Option("--allow-unchecked", help="Let --fail-on-change pass what could not be compared.")
    ] = False,
    includes_private: Annotated[
        bool, typer.Option("--include-private", help="Let the Markdown show private repos and your texts.")
    ] = False,
    packages: PackagesOption = None,
    timeout: Annotated[float, typer.Option(min=0.001, metavar="SECONDS", help="For one load.")] = 60,
    memory: Annotated[int, typer.Option(min=1, metavar="MIB", help="For one worker.")] = 4096,
    store: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help=f"The store.  [default: {DEFAULT_STORE}; none if an input is named]"
        ),
    ] = None,
    form: Annotated[VerifyFormat, typer.Option("--format")] = VerifyFormat.text,
    snapshot: SnapshotOption = None,
) -> None:
    """Load tokenizers under builds of transformers, and say which behave differently and why."""
    from tokcensus.builds.cache import cache_root
    from tokcensus.builds.specs import DEFAULT_BUILDS
    from tokcensus.builds.workers import Limits
    from tokcensus.cli.verify_text import print_verify
    from tokcensus.comparison.user_texts import read_texts
    from tokcensus.query.survey import Survey
    from tokcensus.store.observations import ObservationStore
    from tokcensus.verify import run
    from tokcensus.verify.comment import markdown_comment
    from tokcensus.verify.own_texts import UserTexts
    from tokcensus.verify.wording import what_fails_the_gate, what_was_not_compared, what_was_written

    check_specs(specs, packages)
    specs, has_inputs = specs or list(DEFAULT_BUILDS), bool(paths or hf_cache or repos or author)
    wanted = run.TokenizerFilter(where, findings or [], parse_share(cover))
    if changed_texts:
        _check_output(changed_texts, texts)
    user_texts = UserTexts(read_texts(texts) if texts else ())
    if has_inputs and snapshot:
        raise TokcensusError("--snapshot does not go with --path, --hf-cache, --repo or --author")
    # The files of such a run go with it. Its results stay in the cache, so that a repeat loads nothing.
    is_storeless = has_inputs and store is None
    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
        used = Store(scratch if is_storeless else store or DEFAULT_STORE)
        if has_inputs:
            survey = crawl_inputs(
                used, paths=paths, hf_cache=hf_cache, repos=repos, author=author, every_commit=True
            )
        else:
            survey = Survey(used.root, snapshot)
        folders = run.select(survey, wanted)
        # A gate still reports the inputs that it could not read.
        if not folders and not fails_on_change:
            raise _nothing_to_verify(survey, wanted)
        series = _builds(specs, packages or [])
        options = run.VerifyOptions(series, user_texts, Limits(timeout, memory * 2**20), changed_texts)
        kept_in = cache_root() / "observations" if is_storeless else used.observations
        try:
            result = run.verify(survey, folders, options, ObservationStore(kept_in, is_cache=is_storeless))
        except KeyboardInterrupt:
            warn("Interrupted. The finished loads are kept; the same command goes on from there.")
            raise typer.Exit(130) from None
        if not result.tokenizers:
            raise _nothing_to_verify(survey, wanted)
    is_from_hub = survey.manifest.scope.endpoint is not None
    if form is VerifyFormat.json:
        result.snapshot_id = None if is_storeless else result.snapshot_id
        print_json(result)
    elif form is VerifyFormat.markdown:
        print(markdown_comment(result, is_from_hub=is_from_hub, includes_private=includes_private))
    else:
        print_verify(result, is_from_hub=is_from_hub)
    if changed_texts:
        warn(what_was_written(result, changed_texts))
    if fails_on_change and (changes := what_fails_the_gate(result)):
        warn(changes)
        raise typer.Exit(1)
    if fails_on_change and not allows_unchecked and (gap := what_was_not_compared(result)):
        raise TokcensusError(f"{gap} --allow-unchecked lets that pass.")


def _builds(specs: list[str], packages: list[str]) -> BuildSeries:
    from tokcensus.builds.series import prepare_series

    series = prepare_series(specs, packages)
    if series.labels[0] in series.unavailable:
        series.refuse_if_one_is_left()
    if len(series.labels) == 1 and (specs[0] != specs[-1] or series.from_ranges):
        warn(f"Note: {' to '.join(specs)} is a single build, {series.labels[0]}, so nothing can change.")
    # One build alone would stand for a comparison with tokenizer.json, which a range does not ask for.
    is_alone = series.from_ranges and len(series.builds) == 1
    return series._replace(builds=series.builds * 2) if is_alone else series


def _check_output(path: Path, texts: Path | None) -> None:
    """Refuses at once what would otherwise fail, or lose the user's texts, after all the loads."""
    if texts is None:
        raise TokcensusError("--changed-texts needs --texts")
    if path.is_dir() or not path.parent.is_dir():
        raise TokcensusError(f"--changed-texts takes a file in a folder that exists, not {path}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise TokcensusError(f"--changed-texts names {path}, which you may not write")
    if path.exists() and texts.expanduser().exists() and path.samefile(texts.expanduser()):
        raise TokcensusError("--changed-texts would overwrite --texts; name another file")


def _nothing_to_verify(survey: Survey, wanted: TokenizerFilter) -> TokcensusError:
    among = "the inputs" if survey.manifest.scope.inputs or survey.manifest.scope.authors else "this crawl"
    unread = "; ".join(f"{row['repo_id']}: {row['why']}" for row in survey.lookup("verify_unread"))
    lack = "matches" if wanted.where or wanted.findings else f"could be read ({unread or 'no repo'})"
    return TokcensusError(f"nothing to verify: no tokenizer folder of {among} {lack}")
