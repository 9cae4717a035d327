"""Lists the tokens and the named values that differ between two sides."""

from collections.abc import Mapping, Sequence

import msgspec

from tokcensus.comparison.causes import Moved
from tokcensus.comparison.wording import in_quotes
from tokcensus.printable import wrapped

_MOST_TOKENS_SHOWN = 20


class TokenChange(msgspec.Struct):
    token: str
    # None on the side that lacks the token.
    before_id: int | None
    after_id: int | None


class ValueChange(msgspec.Struct):
    name: str
    before: object
    after: object


class TokenChanges(msgspec.Struct, kw_only=True):
    """Each list is in the order of the ids."""

    added: list[TokenChange] = []
    removed: list[TokenChange] = []
    moved: list[TokenChange] = []


def moved_between(old: dict[str, int], new: dict[str, int]) -> Moved:
    """Both ids of each token that has another id, or none, on one side."""
    tokens = sorted({token for token, _ in old.items() ^ new.items()}, key=lambda token: (len(token), token))
    return {token: (old.get(token), new.get(token)) for token in tokens}


def token_changes(moved: Moved) -> TokenChanges:
    found = sorted((TokenChange(token, *ids) for token, ids in moved.items()), key=_first_id)
    return TokenChanges(
        added=[one for one in found if one.before_id is None],
        removed=[one for one in found if one.after_id is None],
        moved=[one for one in found if one.before_id is not None and one.after_id is not None],
    )


def value_changes(before: Mapping[str, object], after: Mapping[str, object]) -> list[ValueChange]:
    names = (name for name in dict.fromkeys([*before, *after]) if before.get(name) != after.get(name))
    return [ValueChange(name, before.get(name), after.get(name)) for name in names]


def labelled(label: str, text: str) -> list[str]:
    return wrapped(f"  {label:<16}", text)


def token_lines(changes: TokenChanges) -> list[str]:
    groups = {"moved": changes.moved, "removed": changes.removed, "added": changes.added}
    return [line for label, found in groups.items() if found for line in labelled(label, listed(found))]


def listed(changes: Sequence[TokenChange], most: int = _MOST_TOKENS_SHOWN) -> str:
    def shown(change: TokenChange) -> str:
        ids = (str(token_id) for token_id in (change.before_id, change.after_id) if token_id is not None)
        return f"{in_quotes(change.token, 50)} {' → '.join(ids)}"

    return ", ".join(map(shown, changes[:most])) + f" and {len(changes) - most:,} more" * (
        len(changes) > most
    )


def value_lines(label: str, changes: Sequence[ValueChange]) -> list[str]:
    def shown(value: object) -> str:
        return "none" if value is None else in_quotes(value, 60)

    return [
        line
        for one in changes
        for line in labelled(label, f"{one.name}: {shown(one.before)} → {shown(one.after)}")
    ]


def template_lines(changes: Sequence[ValueChange]) -> list[str]:
    def fate(change: ValueChange) -> str:
        return (
            "is new" if change.before is None else "is gone" if change.after is None else "has another text"
        )

    return [
        line for one in changes for line in labelled("chat template", f"{in_quotes(one.name)} {fate(one)}")
    ]


def _first_id(change: TokenChange) -> int:
    return (change.after_id if change.before_id is None else change.before_id) or 0
