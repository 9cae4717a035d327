"""Counts the user's texts that get other ids, and writes them to a file."""

import functools
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tokcensus.comparison.changed_texts import changed_among
from tokcensus.comparison.results import Comparison
from tokcensus.comparison.user_texts import TextRecord
from tokcensus.escaping import visible_json
from tokcensus.verify.result import OwnTexts


class UserTexts:
    def __init__(self, records: Sequence[TextRecord] = ()) -> None:
        self._records, self._repeats = records, Counter(record.text for record in records)
        self.distinct, self.total = list(self._repeats), len(records)
        self._count = functools.cache(self._lines_in)

    def count(self, comparison: Comparison | None) -> OwnTexts | None:
        changed = comparison.changed_texts if comparison and comparison.verdict != "unknown" else None
        return OwnTexts(None if changed is None else self._count(changed), self.total) if self.total else None

    def write_changed(self, path: Path, comparisons: Iterable[tuple[str, Comparison]]) -> None:
        """One JSON line for each tokenizer, given by its name, and each record whose ids change."""
        taken = {key for record in self._records for key in record.fields or ()}
        name_key, line_key = (_free_key(key, taken) for key in ("tokenizer", "line"))
        with path.open("w", encoding="utf-8") as file:
            for name, comparison in comparisons:
                changed = changed_among(self.distinct, comparison.changed_texts or "")
                for line, text, fields in (record for record in self._records if record.text in changed):
                    row = {name_key: name, line_key: line, **(fields or {"text": text})}
                    print(visible_json(json.dumps(row, ensure_ascii=False)), file=file)

    def _lines_in(self, changed: str) -> int:
        return sum(self._repeats[text] for text in changed_among(self.distinct, changed))


def _free_key(key: str, taken: set[str]) -> str:
    return _free_key(f"_{key}", taken) if key in taken else key
