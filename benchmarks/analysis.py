"""`analyze` on a store the size of the Hub, and `check` on one folder."""

import random
import statistics
from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace

from benchmarks.measure import crawl, python, report
from tests.hub_server import FakeHub
from tests.hub_server.population import population
from tokcensus.demo.builders import encode, t5, words
from tokcensus.store.fact_cache import done_mark, ensure_derived
from tokcensus.store.layout import MANIFEST, Store, new_part, parts_in, write_atomically

REPOS, DISTINCT, PART = 3_000_000, 300_000, 100_000


def _generate(seed: Store, store: Store) -> None:
    """Multiplies a small crawl's rows and facts under new ids; crawling three million would take hours."""
    manifest = seed.manifest()
    cached = ensure_derived(seed, [manifest])
    manifest = replace(manifest, repo_count=REPOS, listed_count=REPOS)
    derived, snapshot = store.derived / cached.name, store.snapshots / manifest.snapshot_id
    write_atomically(snapshot / MANIFEST, msgspec.json.encode(manifest))
    write_atomically(done_mark(derived, manifest), b"")
    facts, tokens = (pl.read_parquet(parts_in(cached / table)) for table in ("facts", "tokens"))
    repos, folders = (pl.read_parquet(seed.parts(manifest, table)) for table in ("repos", "folders"))

    def write(table: str, frame: pl.DataFrame) -> None:
        (derived / table).mkdir(exist_ok=True)
        frame.write_parquet(new_part(derived / table))

    def name(column: str, salt: int) -> pl.Expr:
        return pl.col(column).hash(salt).cast(pl.String).str.zfill(24)

    write("tokens", tokens)
    for start in range(0, DISTINCT, PART // 4):
        copies = facts.sample(PART // 4, with_replacement=True, seed=start).with_row_index("n", start)
        has_tags = pl.col("tag_pair_count") > 0
        own = copies.filter(has_tags).select("n", "token_set_id").join(tokens, on="token_set_id")
        write("tokens", own.with_columns(token_set_id=name("n", 3)).drop("n"))
        ids = {"profile_id": name("n", 0), "tokenizer_id": name("n", 1), "variant_id": name("n", 2)}
        token_set = pl.when(has_tags).then(name("n", 3)).otherwise("token_set_id")
        write("facts", copies.with_columns(**ids, token_set_id=token_set).drop("n"))
    chance = random.Random(0)
    for start in range(0, REPOS, PART):
        # Every tokenizer occurs once, and the other repos copy a popular few.
        picks = [
            n if n < DISTINCT else int(chance.paretovariate(0.3)) % DISTINCT
            for n in range(start, start + PART)
        ]
        keys = pl.DataFrame({"pick": pl.Series(picks, dtype=pl.UInt32)}).with_row_index("n", start)
        keys = keys.select(
            repo_id=pl.format("owner-{}/model-{}", pl.col("n").hash(4) % 600_000, pl.col("n").hash(5)),
            revision=name("n", 6) + name("n", 7).str.tail(16),
            fileset_id=name("n", 8),
            profile_id=name("pick", 0),
        )
        write("filesets", keys.select("fileset_id", "profile_id"))
        for table, rows, columns in (
            ("repos", repos, ("repo_id", "revision")),
            ("folders", folders, ("repo_id", "fileset_id")),
        ):
            drawn = rows.sample(PART, with_replacement=True, seed=start).with_columns(keys.select(columns))
            drawn.write_parquet(snapshot / f"{table}-{start // PART:05}.parquet")


def whole_hub(scratch: Path) -> None:
    with FakeHub(population(3000, vocabulary_size=2000)[0]) as hub:
        crawl(hub, scratch / "seed")
    _generate(Store(scratch / "seed"), Store(scratch / "store"))
    run = python("-m", "tokcensus", "analyze", "--store", scratch / "store")
    totals = pl.read_csv(scratch / "store/report/tables/families.csv").row(0, named=True)
    assert (totals["repo_total"], totals["tokenizer_total"]) == (REPOS, DISTINCT)
    figure = f"{run.seconds:.0f} s, {run.peak_mib / 1024:.1f} GiB"
    report(
        "`analyze`, 3,000,000 repos",
        figure,
        "under 2 min and 4 GiB",
        run.seconds < 120 and run.peak_mib < 4096,
    )


def check(scratch: Path) -> None:
    def timed(name: str, files: dict[str, object], repeats: int) -> float:
        (scratch / name).mkdir()
        for file, data in encode(files).items():
            (scratch / name / file).write_bytes(data)
        return statistics.median(
            python("-m", "tokcensus", "check", scratch / name).seconds for _ in range(repeats)
        )

    seconds = timed("t5", t5(vocabulary=words(32_000)), 5)
    report("`check`, a T5 folder", f"{seconds:.2f} s", "under 1 s", seconds < 1)
    small, large = (timed(str(n), t5(added=[f"word{i}" for i in range(n)]), 1) for n in (50_000, 500_000))
    report(
        "`check`, 50,000 and 500,000 added tokens",
        f"{small:.1f} s and {large:.1f} s",
        "linear",
        large <= 12 * small,
    )
