"""Says why a crawl has no trend, or why its changes are not all changes on the Hub."""

from tokcensus.query.survey import Survey
from tokcensus.store.manifest import Manifest

_NO_EARLIER = "There is no earlier crawl at hand to compare with."


def why_no_trend(survey: Survey) -> str:
    shown = survey.manifest
    earlier = [crawl for crawl in survey.source.manifests() if crawl.sequence < shown.sequence]
    last = earlier[-1] if earlier else survey.previous
    if not shown.is_complete:
        reason = "This crawl is incomplete."
    else:
        reason = (last and _difference(last, shown)) or _NO_EARLIER
    return f"{reason} A trend takes two complete crawls that asked for the same repos and files."


def note_on_changes(survey: Survey) -> str:
    """Empty if the two crawls can be compared throughout."""
    if survey.previous is None:
        return _NO_EARLIER
    shown = survey.manifest
    reason = _difference(survey.previous, shown) if shown.is_complete else "This crawl is incomplete."
    return (
        reason
        and f"{reason} What only one of the two crawls covers is not counted as new, removed or edited."
    )


def _difference(old: Manifest, new: Manifest) -> str:
    """It does not say what the older crawl asked for, which may name private repos."""
    if old.scope.endpoint != new.scope.endpoint:
        difference = "read another source"
    elif old.scope_id != new.scope_id:
        difference = "asked for other repos"
    elif not old.is_complete:
        difference = "is incomplete"
    elif old.skips_config != new.skips_config:
        difference = "skipped config.json" if old.skips_config else "read config.json, which this one skipped"
    else:
        return ""
    return f"The earlier crawl, {old.snapshot_id}, {difference}."
