"""Finds the differences that no text need show, since they lie outside the pipeline that encodes it."""

from collections import Counter
from collections.abc import Iterator

from tokcensus.comparison.causes import Moved
from tokcensus.comparison.changes import TokenChange, listed, moved_between, token_changes
from tokcensus.comparison.contents import Contents
from tokcensus.report.formats import counted


def other_changes(a: Contents, b: Contents, moved: Moved, *, is_one_build: bool) -> Iterator[str]:
    if new := token_changes(moved).added:
        holders = Counter(b.vocabulary.values())
        if taken := [one for one in new if holders[one.after_id or 0] > 1]:
            yield f"a new token has the id of another ({_some(taken)})"
    for name, ids in a.file_vocabularies.items() if a.files != b.files else ():
        in_file = token_changes(moved_between(ids, b.file_vocabularies.get(name, ids))).moved
        if only_there := [one for one in in_file if one.token not in moved]:
            yield f"ids moved in {name}, which use_fast=False reads ({_some(only_there)})"
    if a.traits.target_ids != b.traits.target_ids:
        yield f"text_target gets other ids ({a.traits.target_ids} → {b.traits.target_ids})"
    if is_one_build and a.traits.prompt_ids != b.traits.prompt_ids:
        yield f"the decoder's prompt has other ids ({a.traits.prompt_ids} → {b.traits.prompt_ids})"
    if reranked := sum(b.python_ranks.get(key, rank) != rank for key, rank in a.python_ranks.items()):
        yield f"the subword model has another score or rank for {counted(reranked, 'piece')}"


def _some(changes: list[TokenChange]) -> str:
    return listed(changes, 4)
