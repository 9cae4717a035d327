"""What comes of a repair."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tokcensus.fix.choosing import Choice
from tokcensus.fix.edits import Edit, Files, applied
from tokcensus.fix.proof import Gap
from tokcensus.fix.sources import Subject
from tokcensus.query.sql import Row

# sound: there is nothing to edit. repaired: real loads prove the edits. unproved: there were no real loads.
# failed: no edit that was tried keeps the promise. broken: it does not work, so there is no reference.
# partial: as `failed`, but the unsafe edits of the model's own configs stand, since they touch no tokenizer.
# unchecked: it could not be read, or a load here would not be the one that its program makes.
Status = Literal["sound", "repaired", "unproved", "partial", "failed", "broken", "unchecked"]


@dataclass
class Repair:
    subject: Subject
    status: Status
    # Why it is neither sound nor repaired.
    reason: str | None = None
    reference: Choice | None = None
    edits: list[Edit] = field(default_factory=list)
    keeps_class: bool = True
    costs: list[str] = field(default_factory=list)
    # The builds that loaded the result, their versions of `tokenizers`, the number of texts, and the
    # processors that loaded.
    builds: list[str] = field(default_factory=list)
    libraries: list[str | None] = field(default_factory=list)
    text_count: int = 0
    processors: list[str] = field(default_factory=list)
    faults: list[Gap] = field(default_factory=list)
    leftovers: list[Gap] = field(default_factory=list)
    # What the unsafe edits change under the reference release.
    intended: list[Gap] = field(default_factory=list)
    caveat: str | None = None
    # What --unsafe would do, besides the findings that it fixes.
    offers: list[str] = field(default_factory=list)
    # The result of `check` on `files`.
    checked: Row = field(default_factory=lambda: {"files": [], "findings": []})

    @cached_property
    def files(self) -> Files:
        """An edit may rewrite a whole vocabulary, so ask only once `edits` is final."""
        return applied(self.subject.files, self.edits)

    @property
    def changed_names(self) -> list[str]:
        return sorted(name for name, data in self.files.items() if self.subject.files.get(name) != data)
