"""Which earlier crawl a crawl is held against, and which crawls a prune may therefore take."""

import msgspec

from tokcensus.errors import TokcensusError
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Manifest, Scope
from tokcensus.store.parts import write_atomically


def baseline(manifests: list[Manifest], scope: Scope) -> Manifest | None:
    """The last believed crawl of this scope; else a narrower census, a wider one, or any narrower crawl."""
    believed = [m for m in manifests if m.is_believed]
    within = [m for m in believed if scope.covers(m.scope)]
    same = [m for m in within if m.scope == scope or m.scope_id == scope.id]
    wider = [m for m in believed if m.kind == "census" and m.scope.covers(scope)]
    return _last(same or [m for m in within if m.kind == "census"] or wider or within)


def previous_crawl(manifests: list[Manifest], shown: Manifest) -> Manifest | None:
    """The crawl that `shown` reports its changes against."""
    earlier = [m for m in manifests if m.sequence < shown.sequence]
    chosen = [m for m in earlier if m.snapshot_id == shown.compared_with]
    # A list of changes names the repos of both crawls, and an unrelated one may have private repos.
    unrelated = [m for m in earlier if shown.private_count or not m.private_count]
    return _last(chosen) or comparable_crawl(earlier, shown) or _last(unrelated)


def comparable_crawl(earlier: list[Manifest], shown: Manifest) -> Manifest | None:
    """The last complete crawl of the same scope; for a census, else the last narrower census."""
    complete = [m for m in earlier if m.is_complete]
    narrower = [m for m in complete if m.kind == shown.kind == "census" and shown.scope.covers(m.scope)]
    return _last([m for m in complete if m.scope_id == shown.scope_id] or narrower)


def trend_crawls(manifests: list[Manifest], shown: Manifest) -> list[Manifest]:
    """A crawl that reads config.json can predict more failures than one without, so the two never mix."""
    alike = (m for m in manifests if (m.scope_id, m.skips_config) == (shown.scope_id, shown.skips_config))
    return [m for m in alike if m.is_complete and m.sequence <= shown.sequence]


def note_reported(store: Store, snapshot_ids: set[str]) -> None:
    """Reports may lie outside the store, where a prune cannot see them."""
    write_atomically(store.reported, msgspec.json.encode(sorted(snapshot_ids)))


def prunable(store: Store, keep: int) -> list[Manifest]:
    """All but the newest `keep`, and the crawls that the next ones will be held against."""
    manifests = store.manifests()
    whole = store.whole_manifests()
    kept, complete = manifests[-keep:], [m for m in whole if m.is_complete]
    reported_ids = _reported_ids(store)
    reported = [m for m in whole if m.snapshot_id in reported_ids]
    spared = {_last(complete)}
    for manifest in kept:
        spared.add(_last([m for m in complete if m.scope_id == manifest.scope_id]))
        spared.add(comparable_crawl(reported, manifest))
        if not manifest.is_complete:
            spared |= {baseline(whole, manifest.scope), baseline(complete, manifest.scope)}
    return [manifest for manifest in manifests[:-keep] if manifest not in spared]


def _reported_ids(store: Store) -> set[str]:
    try:
        return msgspec.json.decode(store.reported.read_bytes(), type=set[str])
    except FileNotFoundError:
        return set()
    except msgspec.DecodeError as error:
        raise TokcensusError(f"{store.reported} is damaged ({error}); `periodic` writes it again") from None


def _last(manifests: list[Manifest]) -> Manifest | None:
    return manifests[-1] if manifests else None
