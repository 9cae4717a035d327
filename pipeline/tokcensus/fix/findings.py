"""Runs the rules of `check` on versions of a folder, and turns their findings into edits."""

from collections.abc import Callable, Sequence

from tokcensus.checking.result import CheckedTokenizer, Finding
from tokcensus.checking.rules import check_folders
from tokcensus.comparison.results import FolderResult
from tokcensus.files import names
from tokcensus.files.records import FileRef, Folder, whole_blob
from tokcensus.fix.edits import Edit, Files, applied, pipeline_class
from tokcensus.fix.safe_edits import SAFE_EDITS
from tokcensus.fix.sources import SourceFolder
from tokcensus.fix.unsafe_edits import RESTORES_TOKENS, UNSAFE_EDITS
from tokcensus.parse.values import Evidence
from tokcensus.sources.target import MemoryBlobs

# One fault may hide another, as a byte-order mark hides all that is in its file.
_MOST_ROUNDS = 5
# Only trying shows whether these faults can be undone.
_ALWAYS_TRIED = ("UNREADABLE", "BAD_TYPE")
# A load here may get by without these edits, and one on another machine not.
_ALWAYS_KEPT = ("UNREADABLE", "STALE_PATH")


def check_versions(
    versions: Sequence[tuple[SourceFolder, Files]], loads: Sequence[FolderResult | None] = ()
) -> list[CheckedTokenizer]:
    """Checks each folder as if it had those files. With no `loads`, only the rules that read files run."""
    blobs, folders = MemoryBlobs(), []
    for source, files in versions:
        by_name = {name: whole_blob(data) for name, data in (files | source.neighbours).items()}
        blobs.update((blob.key, blob) for blob in by_name.values())
        refs = tuple(FileRef(name, by_name[name].key) for name in sorted(filter(names.is_known, by_name)))
        class_name = pipeline_class(files, source.component)
        folders.append(Folder("", refs, lookalikes=source.lookalikes, pipeline_class=class_name))
    return check_folders(
        folders,
        blobs.get,
        [source.where.hub_name for source, _ in versions],
        lambda keys: {key: found for key, found in enumerate(loads) if found and key in keys},
    )


def edit_for(code: str, evidence: list[Evidence]) -> Edit:
    summary, apply = (SAFE_EDITS | UNSAFE_EDITS)[code]
    return Edit(summary, lambda files: apply(files, evidence), code)


class FileFindings:
    """The findings of the rules that read files, for one folder after various edits."""

    def __init__(self, source: SourceFolder, as_saved: CheckedTokenizer) -> None:
        self._source, self._checked = source, [(source.files, as_saved)]

    def check(self, files: Files) -> CheckedTokenizer:
        checked = next((checked for known, checked in self._checked if known == files), None)
        if checked is None:
            [checked] = check_versions([(self._source, files)])
            self._checked.append((files, checked))
        return checked

    def safe_edits(self, *, has_reference: bool) -> list[Edit]:
        """With a reference to prove it against, any edit that lets a release load the folder is tried."""

        def safe_edit(finding: Finding) -> Edit | None:
            code, is_blocking = finding.code, bool(finding.breaks_v4 or finding.breaks_v5)
            is_tried = finding.fix == "safe" or code in _ALWAYS_TRIED or (has_reference and is_blocking)
            if not is_tried or code not in (*SAFE_EDITS, RESTORES_TOKENS):
                return None
            return edit_for(code, finding.evidence)._replace(is_kept=not is_blocking or code in _ALWAYS_KEPT)

        misnamed, summary = self._source.misnamed, "Save the files under the names that loaders look for"
        renaming = Edit(summary, lambda files: misnamed | files, "UNREADABLE", is_kept=True)
        return self._extended([renaming] if misnamed else [], safe_edit)

    def unsafe_edits(self, edits: list[Edit]) -> list[Edit]:
        """`edits`, and after them each unsafe one that clears its finding."""

        def unsafe_edit(finding: Finding) -> Edit | None:
            if finding.fix != "unsafe" or finding.code not in SAFE_EDITS | UNSAFE_EDITS:
                return None
            return edit_for(finding.code, finding.evidence)._replace(is_unsafe=True, is_kept=True)

        extended = self._extended(edits, unsafe_edit)
        left = self.unsafe_codes(extended)
        return [edit for edit in extended if not (edit.is_unsafe and edit.code in left)]

    def unsafe_codes(self, edits: list[Edit]) -> set[str]:
        """The findings with an unsafe fix that remain after these edits."""
        findings = self.check(applied(self._source.files, edits)).findings
        return {finding.code for finding in findings if finding.fix == "unsafe"}

    def _extended(self, edits: list[Edit], choose: Callable[[Finding], Edit | None]) -> list[Edit]:
        edits, files = list(edits), applied(self._source.files, edits)
        for _ in range(_MOST_ROUNDS):
            count = len(edits)
            for edit in filter(None, map(choose, self.check(files).findings)):
                if (edited := applied(files, [edit])) != files:
                    files = edited
                    edits.append(edit)
            if len(edits) == count:
                break
        return edits
