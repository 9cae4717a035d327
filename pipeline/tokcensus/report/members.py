"""Finds the repos behind each row of a figure."""

import re
from collections.abc import Callable
from urllib.parse import quote

from tokcensus.query.catalog import Question, lookup
from tokcensus.query.sql import Row
from tokcensus.report.figures import Answer, row_key

# Rows of this kind list changes, some of which are to repos that the crawl no longer has.
OF_CHANGES = "changes"
# A question's last paragraph counts its table `answers`.
_COUNTING = re.compile(r"(?P<tables>.*\))\n\n(?:(?!\n\n).)*shares\('answers'\)(?:(?!\n\n).)*\s*", re.DOTALL)


def has_lists(question: Question) -> bool:
    return question.members == OF_CHANGES or members_sql(question) is not None


def members_sql(question: Question) -> str | None:
    """Gives `answer`, with either `input_key`, or `repo_key` and `folder_key`."""
    if question.members:
        return None if question.members == OF_CHANGES else lookup(question.members).sql
    counting = _COUNTING.fullmatch(question.sql)
    return f"{counting['tables']}\nFROM answers" if counting else None


def row_links(found: Answer, snapshot_id: str) -> Callable[[Row], str | None]:
    def link(row: Row) -> str | None:
        if found.question.members == OF_CHANGES:
            return f"#changes={quote(row['answer'], safe='')}"
        if found.question.name == "trend" and row["period"] != snapshot_id:
            return None  # an earlier crawl's repos are in its own report
        return f"#figure={found.question.name}&row={quote(row_key(found.label(row)), safe='')}"

    return link
