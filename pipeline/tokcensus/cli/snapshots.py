"""The commands that look after snapshots."""

from pathlib import Path
from typing import Annotated

import typer

from tokcensus.cli.options import (
    DEFAULT_STORE,
    IncludePrivateOption,
    SnapshotOption,
    StoreOption,
    TableFormat,
    TableFormatOption,
)
from tokcensus.cli.output import print_rows, say, warn
from tokcensus.store.layout import Store, open_to_read

_COLUMNS = (
    "snapshot_id",
    "finished_at",
    "kind",
    "repo_count",
    "is_complete",
    "population",
    "incomplete_reason",
)


def snapshots(store: StoreOption = DEFAULT_STORE, form: TableFormatOption = TableFormat.table) -> None:
    """List the finished crawls, oldest first."""
    rows = [
        [getattr(manifest, column) for column in _COLUMNS] for manifest in open_to_read(store).manifests()
    ]
    print_rows(_COLUMNS, rows, form)


def prune(
    keep: Annotated[int, typer.Option(min=1, metavar="N", help="How many of the newest crawls stay.")],
    store: StoreOption = DEFAULT_STORE,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Delete old snapshots, and the raw files that only they used."""
    from tokcensus.store import history
    from tokcensus.store.prune import prune

    Store(store).manifest()  # a mistyped store is an error, not a success
    removed = history.prunable(Store(store), keep) if dry_run else prune(Store(store), keep)
    for manifest in removed:
        say(f"{'Would remove' if dry_run else 'Removed'} {manifest.summary}")
    if not removed:
        say("Nothing to remove.")


def export(
    out: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    store: StoreOption = DEFAULT_STORE,
    snapshot: SnapshotOption = None,
    includes_private: IncludePrivateOption = False,
) -> None:
    """Write one crawl as flat Parquet that also opens as a store, with a dataset card and checksums."""
    from tokcensus.query.survey import Survey
    from tokcensus.report.export import export_snapshot
    from tokcensus.report.shareable import OWNER, PUBLIC

    survey = Survey(store, snapshot)
    counts, private, gated, are_changes_left_out = export_snapshot(
        survey, out, OWNER if includes_private else PUBLIC
    )
    say(f"Wrote {', '.join(f'{count:,} {view}' for view, count in counts.items())} to {out}")
    if private:
        kind = "Cached models, which may be private," if survey.manifest.cached_count else "Private repos"
        warn(f"{kind} left out: {private:,}. --include-private exports them too.")
    if gated:
        warn(f"Gated repos whose tokenizers are left out: {gated:,}. --include-private exports them too.")
    if are_changes_left_out:
        warn("The changes since the previous crawl are left out: it is private, damaged or of other repos.")
    if survey.manifest.format_version < 5 and survey.manifest.scope.endpoint and not includes_private:
        warn("This older crawl does not say which repos are gated. If it had a token, crawl again first.")
