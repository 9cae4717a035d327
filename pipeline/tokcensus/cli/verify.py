"""The command that runs real releases of transformers."""

from typing import Annotated, Any

import typer

from tokcensus.cli.options import (
    DEFAULT_STORE,
    CoverOption,
    FindingOption,
    SnapshotOption,
    StoreOption,
    TableFormat,
    TextFormat,
    TextFormatOption,
    WhereOption,
    parse_share,
)
from tokcensus.cli.output import print_json, print_records, say, warn
from tokcensus.errors import TokcensusError
from tokcensus.escaping import shortened
from tokcensus.report.formats import percent

_SHOWN_ROWS = 25


def verify(
    specs: Annotated[
        list[str],
        typer.Option("--transformers", metavar="SPEC...", help="Versions, local checkouts or git URLs."),
    ],
    where: WhereOption = None,
    findings: FindingOption = None,
    cover: CoverOption = "100%",
    timeout: Annotated[float, typer.Option(min=0.001, metavar="SECONDS", help="For one load.")] = 60,
    memory: Annotated[int, typer.Option(min=1, metavar="MIB", help="For one worker.")] = 4096,
    store: StoreOption = DEFAULT_STORE,
    form: TextFormatOption = TextFormat.text,
    snapshot: SnapshotOption = None,
) -> None:
    """Load one tokenizer of each variant under each build of transformers."""
    from tokcensus.analysis.impact import select
    from tokcensus.analysis.survey import Survey
    from tokcensus.verify.environments import prepare, requirement
    from tokcensus.verify.run import verify_chosen
    from tokcensus.verify.sandbox import Limits

    for spec in specs:
        requirement(spec)  # a typo in the last must not wait for the first to install
    selection = (where, findings or [], parse_share(cover))
    survey = Survey(store, snapshot)
    chosen = survey.lookup("verify_inputs", select(survey, *selection))
    if not chosen:
        raise TokcensusError("nothing to verify: no tokenizer folder of this crawl matches")
    builds = []
    for spec in specs:
        warn(f"Preparing transformers {spec}")
        builds.append(prepare(spec))
    builds = list({build.label: build for build in builds}.values())
    loads = verify_chosen(survey, chosen, builds, Limits(timeout, memory * 2**20))

    survey = Survey(store, survey.manifest.snapshot_id)  # again, with the new results in its views
    given = select(survey, *selection)
    labels = [build.label for build in builds]
    surprises = survey.lookup("verify_surprises", given, builds=labels)
    result = {
        "snapshot_id": survey.manifest.snapshot_id,
        "loads_run": loads,
        "versions": survey.lookup("verify_summary", given, builds=labels),
        "differences": [row for row in surprises if row["differs_in"]],
        "mispredictions": [row for row in surprises if row["mispredicted_under"]],
        "undecided": [row for row in surprises if row["is_undecided"]],
    }
    if form is TextFormat.json:
        print_json(result)
    else:
        _print_result(result)


def _print_result(result: dict[str, Any]) -> None:
    say(f"Ran {result['loads_run']:,} loads; any other results were cached.")
    versions = [
        row | {"failing_download_share": percent(row["failing_download_share"])} for row in result["versions"]
    ]
    print_records(versions, list(versions[0]), TableFormat.table)
    sections: tuple[tuple[str, str, list[str]], ...] = (
        ("differences", "differ between the versions", ["differs_in"]),
        ("mispredictions", "went against the prediction", ["mispredicted_under"]),
        ("undecided", "gave no result", []),
    )
    for key, heading, columns in sections:
        rows = result[key]
        say()
        downloads = sum(row["downloads"] for row in rows)
        say(
            f"Variants that {heading}: {len(rows):,}"
            + (f", with {downloads:,} downloads" if downloads else "")
        )
        if rows:
            shown = [row | {"errors": shortened("; ".join(row["errors"]), 90)} for row in rows[:_SHOWN_ROWS]]
            print_records(
                shown, ["repo_id", "subfolder", "repos", "downloads", *columns, "errors"], TableFormat.table
            )
