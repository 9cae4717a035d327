"""`analyze` on a store the size of the Hub, and `check` on one folder."""

import random
import statistics
from pathlib import Path

import msgspec
import polars as pl
from msgspec.structs import replace

from benchmarks.browsing import browse
from benchmarks.measure import crawl, folder_bytes, python, report
from tests.hub_server import FakeHub
from tests.hub_server.population import population
from tokcensus.demo.builders import encode, t5, words
from tokcensus.derive.kept import filling, table_path
from tokcensus.derive.results import Results
from tokcensus.store.layout import MANIFEST, Store
from tokcensus.store.parquet import write_part
from tokcensus.store.parts import write_atomically

REPOS, DISTINCT, PART, BATCH = 3_000_000, 300_000, 20_000, 2_000


def _name(column: str, salt: int) -> pl.Expr:
    return pl.col(column).hash(salt).cast(pl.String).str.zfill(24)


def _repo_id(number: pl.Expr) -> pl.Expr:
    return pl.format("owner-{}/model-{}", number.hash(4) % 600_000, number.hash(5))


def _multiply_facts(seed: dict[str, pl.DataFrame], step: Path) -> None:
    for start in range(0, DISTINCT, BATCH):
        copies = seed["facts"].sample(BATCH, with_replacement=True, seed=start).with_row_index("n", start)
        rows = copies.select("n", "input_id").join(seed["release_rows"], on="input_id")
        # Only a set with tags is its tokenizer's own; the others are shared within a batch.
        own_set = pl.when(pl.col("tag_pair_count") > 0).then(_name("n", 3))
        copies = copies.with_columns(new_set=own_set.otherwise(_name("token_set_id", start)))
        tokens = copies.select("token_set_id", "new_set").unique().join(seed["token_sets"], on="token_set_id")
        ids = {"input_id": _name("n", 0), "tokenizer_id": _name("n", 1), "variant_id": _name("n", 2)}
        tables = {
            "facts": copies.with_columns(**ids, token_set_id="new_set").drop("n", "new_set"),
            "release_rows": rows.with_columns(input_id=_name("n", 0)).drop("n"),
            "token_sets": tokens.with_columns(token_set_id="new_set").drop("new_set"),
        }
        with filling(step / str(start)) as draft:
            for table, frame in tables.items():
                write_part(table_path(draft, table), frame)


def _generate(seed: Store, store: Store) -> None:
    """Multiplies a small crawl's rows and facts under new ids; crawling three million would take hours."""
    manifest, results = seed.manifest(), Results(store, store.derived)
    parts = Results(seed, seed.derived).tables(manifest)
    _multiply_facts({table: pl.read_parquet(paths) for table, paths in parts.items()}, results.facts)

    repos, folders = (pl.read_parquet(seed.parts(manifest, table)) for table in ("repos", "folders"))
    snapshot, chance, written = store.snapshots / manifest.snapshot_id, random.Random(0), []
    for start in range(0, REPOS, PART):
        # Every tokenizer occurs once, and the other repos copy a popular few.
        picks = [
            n if n < DISTINCT else int(chance.paretovariate(0.3)) % DISTINCT
            for n in range(start, start + PART)
        ]
        keys = pl.DataFrame({"pick": pl.Series(picks, dtype=pl.UInt32)}).with_row_index("n", start)
        base = (100_000 ** (pl.col("n").hash(9) % 1000 / 1000)).cast(pl.UInt32)
        keys = keys.select(
            repo_id=_repo_id(pl.col("n")),
            revision=_name("n", 6) + _name("n", 7).str.tail(16),
            fileset_id=_name("n", 8),
            input_id=_name("pick", 0),
            # Seven in ten declare a base, which is one of some 700 repos.
            declared_repos=pl.when(pl.col("n") % 10 < 7).then(pl.concat_list(_repo_id(base))).otherwise([]),
            declared_siblings=pl.lit([], pl.List(pl.String)),
        )
        with filling(results.filesets(manifest) / str(start)) as draft:
            write_part(table_path(draft, "filesets"), keys.drop("repo_id", "revision"))
        for table, rows, columns in (
            ("repos", repos, ("repo_id", "revision")),
            ("folders", folders, ("repo_id", "fileset_id")),
        ):
            drawn = rows.sample(PART, with_replacement=True, seed=start).with_columns(keys.select(columns))
            written.append(write_part(snapshot / f"{table}-{start // PART:05}.parquet", drawn))
    manifest = replace(manifest, repo_count=REPOS, listed_count=REPOS, parts=tuple(written))
    write_atomically(snapshot / MANIFEST, msgspec.json.encode(manifest))


def whole_hub(scratch: Path) -> None:
    with FakeHub(population(3000, vocabulary_size=2000)[0]) as hub:
        crawl(hub, scratch / "seed")
    store = Store(scratch / "store")
    _generate(Store(scratch / "seed"), store)

    def timed(case: str, *arguments: str, seconds: float = 0, mib: float = 0, rounds: int = 1) -> None:
        runs = [python("-m", "tokcensus", *arguments, "--store", store.root) for _ in range(rounds)]
        run = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
        figure = f"{run.seconds:.1f} s, {run.peak_mib:,.0f} MiB"
        if seconds:
            report(
                case, figure, f"under {seconds} s and {mib} MiB", run.seconds < seconds and run.peak_mib < mib
            )
        else:
            report(case, figure)

    timed("Judging 300,000 tokenizers and making the tables of 3,000,000 repos, once", "sql", "SELECT 1")
    repo_id = pl.read_parquet(store.parts(store.manifest(), "repos")[-1])["repo_id"][0]
    timed("A count over `findings`", "sql", "SELECT count(*) FROM findings", seconds=2, mib=500, rounds=3)
    timed(
        "One repo's row", "sql", f"FROM tokenizers WHERE repo_id = '{repo_id}'", seconds=2, mib=500, rounds=3
    )
    timed("`analyze`, 3,000,000 repos", "analyze", seconds=120, mib=4096)
    totals = pl.read_csv(store.root / "report/tables/families.csv").row(0, named=True)
    assert (totals["repo_total"], totals["tokenizer_total"]) == (REPOS, DISTINCT)
    python("-m", "tokcensus", "analyze", "--store", scratch / "seed")
    seed_repo = pl.read_parquet(Store(scratch / "seed").parts(store.manifest(), "repos")[0])["repo_id"][0]
    small = browse(scratch / "seed/report/report.html", seed_repo)
    large = browse(store.root / "report/report.html", repo_id)
    page_time = f"{large.repo_page:.2f} s, {large.repo_page / small.repo_page:.1f}x that of 3,000 repos"
    report("A repo's page, from a cold start", page_time, "under 2 s", large.repo_page < 2)
    report(
        "A search: the first, and the slowest later", f"{large.first_search:.1f} s and {large.search:.1f} s"
    )
    report("The files beside the page", f"{folder_bytes(store.root / 'report/report-data') / 1e6:,.0f} MB")


def check(scratch: Path) -> None:
    def timed(name: str, files: dict[str, object], repeats: int) -> float:
        (scratch / name).mkdir()
        for file, data in encode(files).items():
            (scratch / name / file).write_bytes(data)
        return statistics.median(
            python("-m", "tokcensus", "check", scratch / name, "--no-verify").seconds for _ in range(repeats)
        )

    seconds = timed("t5", t5(vocabulary=words(32_000)), 5)
    report("`check --no-verify`, a T5 folder", f"{seconds:.2f} s", "under 1 s", seconds < 1)
    small, large = (timed(str(n), t5(added=[f"word{i}" for i in range(n)]), 1) for n in (24_000, 240_000))
    report(
        "`check`, 24,000 and 240,000 added tokens",
        f"{small:.1f} s and {large:.1f} s",
        "linear",
        large <= 12 * small,
    )
