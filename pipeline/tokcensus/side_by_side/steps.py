"""Finds the steps in which two pipelines differ, and texts that are likely to show it."""

from collections.abc import Container

from tokcensus.comparison.causes import step_cause
from tokcensus.comparison.contents import MODEL, Contents
from tokcensus.comparison.loaded import Trial
from tokcensus.comparison.texts import Text, texts_around
from tokcensus.files.json_text import as_object
from tokcensus.parse.steps import steps_of
from tokcensus.report.formats import counted
from tokcensus.side_by_side.result import StepChange

_KIND = "changed steps"
_MOST_PIECES = 100


def step_changes(a: Contents, b: Contents) -> list[StepChange]:
    old, new = a.steps, b.steps
    changes = [
        StepChange(part, step_cause(part, old[part], new[part]).detail)
        for part in old
        if new and old[part] != new[part]
    ]
    if pieces := _reranked_pieces(a, b):
        what = "merges" if old[MODEL]["type"] == "BPE" else "scores"
        changes.append(StepChange(MODEL, f"other {what} for {counted(len(pieces), 'token')}"))
    return changes


async def telling_texts(a: Contents, b: Contents) -> list[Text]:
    """Texts of the strings that only one side's steps look for, and of pieces with other merges or scores."""
    strings = _sought_strings(a) ^ _sought_strings(b)
    pieces = _reranked_pieces(a, b)
    ids = [(a.vocabulary[piece],) for piece in pieces[:: len(pieces) // _MOST_PIECES + 1]]
    decoded = await a.loaded.run([Trial("decoding", "", "", ("decode", one, False, True)) for one in ids])
    words = [*sorted(strings), *(result.text for result in decoded if result.text)]
    # `normalized` shows only in another case, under a normalizer that folds it.
    old, new = a.loaded.about.flags, b.loaded.about.flags
    words += [token.swapcase() for token in old if new.get(token, old[token]) != old[token]][:_MOST_PIECES]
    return [text for word in words for text in texts_around(word, _KIND)]


def _sought_strings(side: Contents) -> set[str]:
    patterns = (as_object(step.get("pattern")) for step in steps_of(list(side.steps.values())))
    return {text for pattern in patterns for text in pattern.values() if text}


def _reranked_pieces(a: Contents, b: Contents) -> list[str]:
    """Of the pieces that both have. Those that B adds may bring merges of their own."""
    if a.pipeline.get(MODEL) == b.pipeline.get(MODEL) or a.ranking is None or b.ranking is None:
        return []
    if (kind := a.steps[MODEL]["type"]) != b.steps[MODEL]["type"]:
        return []
    if kind == "Unigram":
        scores = dict(b.ranking)
        return [piece for piece, score in a.ranking if scores.get(piece, score) != score]
    shared = a.vocabulary.keys() & b.vocabulary.keys()
    old, new = (_merges_among(side, shared) for side in (a, b))
    # A merge that only one side has shifts all the later ones, so it alone is named.
    odd = sorted(set(old) ^ set(new)) or [one for one, other in zip(old, new, strict=True) if one != other]
    return list(dict.fromkeys(merged for _, _, merged in odd))


def _merges_among(side: Contents, pieces: Container[str]) -> list[tuple[str, str, str]]:
    skipped = len(side.steps[MODEL].get("continuing_subword_prefix") or "")
    merges = ((left, right, left + right[skipped:]) for left, right in dict.fromkeys(side.ranking or ()))
    return [merge for merge in merges if merge[0] in pieces and merge[1] in pieces and merge[2] in pieces]
