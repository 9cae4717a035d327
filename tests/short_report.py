"""The tokcensus command with a few of the report's questions. Drawing all of them takes most of a run."""

from tokcensus.cli import main
from tokcensus.query.catalog import questions
from tokcensus.report import build

KEPT = ("coverage_funnel", "sentinel_order", "tag_purposes", "upgrade_effects", "creation_years", "trend")

if __name__ == "__main__":
    build.questions = lambda: {name: questions()[name] for name in KEPT}
    main()
