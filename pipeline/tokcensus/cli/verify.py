"""The command that compares real builds of transformers."""

from __future__ import annotations

import contextlib
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokcensus.cli.crawl_inputs import crawl_inputs
from tokcensus.cli.crawl_options import Author, HfCache, Paths, Repos
from tokcensus.cli.options import (
    DEFAULT_STORE,
    CoverOption,
    FindingOption,
    SnapshotOption,
    TextsOption,
    WhereOption,
    parse_share,
)
from tokcensus.cli.output import print_json, warn
from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store

if TYPE_CHECKING:
    from tokcensus.analysis.survey import Survey
    from tokcensus.verify.environments import Build


class AuditFormat(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


def verify(
    specs: Annotated[
        list[str],
        typer.Option(
            "--transformers",
            metavar="SPEC...",
            help="Versions, `latest`, checkouts, git URLs or Python environments; the older first.",
        ),
    ],
    paths: Paths = None,
    hf_cache: HfCache = None,
    repos: Repos = None,
    author: Author = None,
    where: WhereOption = None,
    findings: FindingOption = None,
    cover: CoverOption = "100%",
    texts: TextsOption = None,
    fails_on_change: Annotated[
        bool, typer.Option("--fail-on-change", help="Exit 1 if any tokenizer changed or broke.")
    ] = False,
    timeout: Annotated[float, typer.Option(min=0.001, metavar="SECONDS", help="For one load.")] = 60,
    memory: Annotated[int, typer.Option(min=1, metavar="MIB", help="For one worker.")] = 4096,
    store: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help=f"The store.  [default: {DEFAULT_STORE}; none if an input is named]"
        ),
    ] = None,
    form: Annotated[AuditFormat, typer.Option("--format")] = AuditFormat.text,
    snapshot: SnapshotOption = None,
) -> None:
    """Load tokenizers under builds of transformers, and say which behave differently and why."""
    from tokcensus.analysis.survey import Survey
    from tokcensus.cli.verify_text import print_audit
    from tokcensus.report.audit import markdown_comment
    from tokcensus.verify.audit import Wanted, audit, select
    from tokcensus.verify.cache import passing_store
    from tokcensus.verify.case import Plan
    from tokcensus.verify.samples import read_texts
    from tokcensus.verify.sandbox import Limits

    check_specs(specs)
    wanted, user_texts = Wanted(where, findings or [], parse_share(cover)), read_texts(texts) if texts else []
    has_inputs = bool(paths or hf_cache or repos or author)
    if has_inputs and snapshot:
        raise TokcensusError("--snapshot does not go with --path, --hf-cache, --repo or --author")
    is_storeless = has_inputs and store is None
    with passing_store() if is_storeless else contextlib.nullcontext(Store(store or DEFAULT_STORE)) as used:
        if has_inputs:
            survey = crawl_inputs(used, paths=paths, hf_cache=hf_cache, repos=repos, author=author)
        else:
            survey = Survey(used.root, snapshot)
        if not (members := select(survey, wanted)):
            among = "the inputs" if has_inputs else "this crawl"
            lack = "matches" if where or findings else f"could be read ({_why_unread(survey)})"
            raise TokcensusError(f"nothing to verify: no tokenizer folder of {among} {lack}")
        plan = Plan(prepare_builds(specs), user_texts)
        result = audit(survey, wanted, members, plan, Limits(timeout, memory * 2**20))

    is_from_hub = survey.manifest.scope.endpoint is not None
    if form is AuditFormat.json:
        print_json(result | {"snapshot_id": None} if is_storeless else result)
    elif form is AuditFormat.markdown:
        print(markdown_comment(result, is_from_hub=is_from_hub))
    else:
        print_audit(result, is_from_hub=is_from_hub)
    if fails_on_change and any(row["verdict"] in ("changed", "broken") for row in result["verdicts"]):
        raise typer.Exit(1)
    if fails_on_change and not survey.manifest.is_listing_finished:
        raise TokcensusError("the listing did not finish, so a repo that it missed may have changed")


def _why_unread(survey: Survey) -> str:
    return "; ".join(f"{row['repo_id']}: {row['why']}" for row in survey.lookup("verify_unread")) or "no repo"


def check_specs(specs: list[str]) -> None:
    """A typo in the last must not wait for a crawl, or for the first to install."""
    from tokcensus.verify.environments import requirement

    for spec in specs:
        requirement(spec)


def prepare_builds(specs: list[str]) -> list[Build]:
    from tokcensus.verify.environments import prepare

    builds = []
    for spec in specs:
        if sys.stderr.isatty():  # in a log, a build that does not install is then one line
            warn(f"Preparing transformers {spec}")
        builds.append(prepare(spec))
    return builds
