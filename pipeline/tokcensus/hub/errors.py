"""How a request can go wrong, by what the crawl should do about it."""

from tokcensus.errors import TokcensusError
from tokcensus.files.records import Status


class TransientError(Exception):
    """Worth trying again."""


class LinkRefusedError(TransientError):
    """A signed link was refused: it has expired, it is for another range, or its object is lost."""

    def __init__(self, reason: str, *, is_web_page: bool) -> None:
        super().__init__(reason)
        self.is_web_page = is_web_page


class RefusedError(Exception):
    """A final answer about one repo or one listing."""

    def __init__(self, status: Status, reason: str, http_status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status
        self.http_status = http_status


class RevisionGoneError(RefusedError):
    """The commit is no longer there, as after a force-push."""


class FileGoneError(RefusedError):
    """The Hub says that the commit has no such file."""


class EmptyRepoError(RefusedError):
    """The Hub shows no file at all."""

    REASON = "the repo is empty"

    def __init__(self) -> None:
        super().__init__("no_tokenizer", self.REASON)


class StopCrawlError(TokcensusError):
    """No further request can succeed."""
