"""The result of `fix`. The fields of its structs are the keys of the JSON."""

from typing import Literal, NamedTuple

import msgspec

from tokcensus.checking.result import Finding
from tokcensus.comparison.results import Difference
from tokcensus.fix.edits import Files
from tokcensus.fix.sources import SourceFolder

# docs/fix.md gives their meanings.
Status = Literal["sound", "repaired", "partial", "failed", "broken", "unchecked"]


class ReferenceBuild(msgspec.Struct):
    """The build that stands for the release that the model was trained with."""

    transformers: str
    reason: str


class EditSummary(msgspec.Struct):
    summary: str
    code: str | None
    is_unsafe: bool


class ChangedKey(msgspec.Struct):
    file: str
    # None where the whole file is new or is saved anew.
    key: str | None
    reason: str


class Proof(msgspec.Struct):
    builds: list[str]
    # Each build's version of that library.
    tokenizers: list[str | None]
    texts: int = 0
    processors: list[str] = []

    @property
    def builds_in_words(self) -> str:
        if len(self.builds) > 3:
            return f"{len(self.builds)} builds from {self.builds[0]} to {self.builds[-1]}"
        return " and ".join(filter(None, (", ".join(self.builds[:-1]), *self.builds[-1:])))


class BuildDifference(Difference, kw_only=True):
    """How one build differs from the reference. Its aspect may also be `load`, `setting` or `processor`."""

    transformers: str


class LostOnSaving(BuildDifference, kw_only=True):
    """How a build differs from the reference once the repair is saved again. The aspect may be `save`."""

    saved_by: str


class FixedTokenizer(msgspec.Struct, kw_only=True):
    repo_id: str
    subfolder: str
    revision: str | None
    status: Status
    # Why it is neither sound nor repaired.
    reason: str | None = None
    reference: ReferenceBuild | None = None
    edits: list[EditSummary] = []
    changed_keys: list[ChangedKey] = []
    diffs: dict[str, list[str]] = {}
    keeps_class: bool = True
    costs: list[str] = []
    proof: Proof
    # The differences that fail the proof, that it allows, and that unsafe edits make on purpose.
    faults: list[BuildDifference] = []
    leftovers: list[BuildDifference] = []
    intended: list[BuildDifference] = []
    # Whether the promise outlasts `save_pretrained` under the targets. None if there is no proved repair.
    survives_saving: bool | None = None
    lost_on_saving: list[LostOnSaving] = []
    caveat: str | None = None
    # What --unsafe would do that no finding names.
    offers: list[str] = []
    # As `check` gives them for the edited folder.
    findings: list[Finding] = []
    donor: str | None = None
    written_to: str | None = None
    backup: str | None = None

    @property
    def is_proved(self) -> bool:
        return self.status in ("sound", "repaired")

    @property
    def is_proved_in_part(self) -> bool:
        """The proof holds under its own builds, which lack a target."""
        return not self.is_proved and self.proof.texts > 0

    @property
    def has_proof(self) -> bool:
        return self.is_proved or self.is_proved_in_part

    @property
    def has_fault(self) -> bool:
        return not self.is_proved or any(finding.severity == "error" for finding in self.findings)


class PullRequest(msgspec.Struct):
    command: str
    title: str
    description: str


class FixResult(FixedTokenizer, kw_only=True):
    """The folder or repo itself. Most have no other tokenizer."""

    other_tokenizers: list[FixedTokenizer]
    pull_requests: list[PullRequest]


class Repair(NamedTuple):
    """A result, with the files before and after its edits."""

    source: SourceFolder
    files: Files
    result: FixedTokenizer
