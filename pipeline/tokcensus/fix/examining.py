"""Runs `check` on versions of one folder, and turns its findings into edits."""

from collections.abc import Callable

from tokcensus.check.rules import check_folders
from tokcensus.files import names
from tokcensus.files.records import Blob, FileRef, Folder, whole_blob
from tokcensus.fix.edits import Edit, Files, applied, pipeline_class
from tokcensus.fix.mends import SAFE_MENDS
from tokcensus.fix.sources import Subject
from tokcensus.fix.unsafe_mends import RESTORES_TOKENS, UNSAFE_MENDS
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.reader import FolderReader
from tokcensus.query.sql import Row

# One fault may hide another, as a byte-order mark hides all that is in its file.
_MOST_ROUNDS = 5
# A load here may get by without these edits, and one on another machine not.
_ALWAYS_WANTED = ("UNREADABLE", "STALE_PATH")


class Examiner:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._blobs: dict[str, Blob] = {}
        self._results: dict[Folder, Row] = {}

    def check(self, files: Files) -> Row:
        folder = self._folder(files)
        if folder not in self._results:
            [self._results[folder]] = check_folders(
                [folder], self._blobs.__getitem__, [self._subject.where.hub_name]
            )
        return self._results[folder]

    def parsed(self, files: Files) -> ParsedFolder:
        reader = FolderReader(self._blobs.__getitem__)
        return reader.parsed(reader.input(self._folder(files), self._subject.where.hub_name))

    def readable(self, edits: list[Edit]) -> Files:
        """The files with only those edits that let them be read, so that they still show what saved them."""
        return applied(self._subject.files, (edit for edit in edits if edit.code == "UNREADABLE"))

    def safe_edits(self, *, is_provable: bool) -> list[Edit]:
        """With a reference to prove it by, any edit that lets a release load it is worth trying."""

        def edit_for(finding: Row) -> Edit | None:
            is_blocking = bool(finding["breaks_v4"] or finding["breaks_v5"])
            # Only trying shows whether damage is of the kind that can be undone.
            is_worth_trying = finding["fix"] == "safe" or finding["code"] == "UNREADABLE"
            has_mend = finding["code"] in SAFE_MENDS or finding["code"] == RESTORES_TOKENS
            if not has_mend or not (is_worth_trying or (is_provable and is_blocking)):
                return None
            return _edit(finding)._replace(is_wanted=not is_blocking or finding["code"] in _ALWAYS_WANTED)

        misnamed = self._subject.misnamed
        renaming = Edit(
            "Save the files under the names that loaders look for",
            lambda f: misnamed | f,
            "UNREADABLE",
            is_wanted=True,
        )
        return self._extended([renaming] if misnamed else [], edit_for)

    def unsafe_edits(self, edits: list[Edit]) -> list[Edit]:
        """`edits`, and after them each unsafe one that clears its finding."""

        def edit_for(finding: Row) -> Edit | None:
            if finding["fix"] != "unsafe" or finding["code"] not in SAFE_MENDS | UNSAFE_MENDS:
                return None
            return _edit(finding)._replace(is_unsafe=True, is_wanted=True)

        extended = self._extended(edits, edit_for)
        left = self.unsafe_codes(extended)
        return [edit for edit in extended if not (edit.is_unsafe and edit.code in left)]

    def unsafe_codes(self, edits: list[Edit]) -> set[str]:
        """The findings with an unsafe fix that remain after these edits."""
        findings = self.check(applied(self._subject.files, edits))["findings"]
        return {finding["code"] for finding in findings if finding["fix"] == "unsafe"}

    def _extended(self, edits: list[Edit], edit_for: Callable[[Row], Edit | None]) -> list[Edit]:
        edits, files = list(edits), applied(self._subject.files, edits)
        for _ in range(_MOST_ROUNDS):
            count = len(edits)
            for edit in filter(None, map(edit_for, self.check(files)["findings"])):
                if (edited := applied(files, [edit])) != files:
                    files = edited
                    edits.append(edit)
            if len(edits) == count:
                break
        return edits

    def _folder(self, files: Files) -> Folder:
        blobs = {name: whole_blob(data) for name, data in (files | self._subject.neighbours).items()}
        self._blobs |= {blob.key: blob for blob in blobs.values()}
        refs = tuple(FileRef(name, blobs[name].key) for name in sorted(filter(names.is_known, blobs)))
        class_name = pipeline_class(files, self._subject.component)
        return Folder("", refs, lookalikes=self._subject.lookalikes, pipeline_class=class_name)


def _edit(finding: Row) -> Edit:
    summary, mend = (SAFE_MENDS | UNSAFE_MENDS)[finding["code"]]
    return Edit(summary, lambda files: mend(files, finding["evidence"]), finding["code"])
