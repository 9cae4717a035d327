"""What a crawl leaves unread still tells tokenizers apart, and never changes a fact."""

import random

import pytest

import tokcensus
from tests.helpers import (
    ADDED,
    BERT,
    CONFIG,
    JSON,
    MAP,
    MODEL,
    SPIECE,
    crawl,
    crawl_paths,
    edited,
    in_memory,
    rows,
    unset,
    without,
    write_folder,
)
from tests.hub_server import FakeRepo
from tests.hub_server.repos import in_lfs
from tests.profiles.outcome_cases import MARIAN, PIECES, WORD_LIST
from tests.queries.rule_cases import GENERIC_BPE, with_model
from tokcensus.crawl.hub_crawl import CrawlOptions
from tokcensus.demo.builders import donut, pairs, sentencepiece, sentinels, t5, token_object, words
from tokcensus.facts.describe import Batch
from tokcensus.files import names
from tokcensus.parse.reader import FolderReader


@pytest.mark.parametrize("use_trees", [True, False])
def test_repos_that_differ_in_any_vocabulary_file_differ_in_both_ids(serve, store, use_trees):
    llama = edited(without(GENERIC_BPE, SPIECE), CONFIG, tokenizer_class="LlamaTokenizer")
    repos = {}
    for name, count in {"a": 0, "b": 0, "c": 1}.items():
        model = {"tokenizer.model": sentencepiece(PIECES[: len(PIECES) - count])}
        repos[f"bert/{name}"] = BERT | {"vocab.txt": WORD_LIST + b"\nx" * count}
        repos[f"llama/{name}"] = in_lfs(llama | model, "tokenizer.model")
    hub = serve(*(FakeRepo(name, files) for name, files in repos.items()))
    crawl(hub, store, options=CrawlOptions(use_trees=use_trees))
    for column in ("tokenizer_id", "variant_id"):
        groups = rows(
            store, f"SELECT string_agg(repo_id, ' ' ORDER BY repo_id) FROM tokenizers GROUP BY {column}"
        )
        assert sorted(groups) == [("bert/a bert/b",), ("bert/c",), ("llama/a llama/b",), ("llama/c",)]
    assert all(seen.size < 100 for seen in hub.file_requests if seen.path.endswith("tokenizer.model"))


@pytest.mark.slow
def test_an_unchanged_repo_gets_what_a_grown_plan_adds(serve, store, monkeypatch):
    hub = serve(FakeRepo("o/bert", BERT | {"vocab.txt": WORD_LIST}), FakeRepo("o/marian", MARIAN))
    outcomes = "SELECT outcome FROM outcomes WHERE release = '4.57' ORDER BY repo_id"
    with monkeypatch.context() as older:
        older.setattr("tokcensus.crawl.hub_crawl.facts_version", lambda: "older")
        older.setattr("tokcensus.sources.hub_folder.next_file", lambda *_, **__: None)
        crawl(hub, store)
    assert rows(store, outcomes) == [(None,), (None,)]

    hub.log.clear()
    crawl(hub, store)
    assert rows(store, outcomes) == [("works",), ("works",)]
    assert not any(seen.path.endswith("config.json") for seen in hub.file_requests)
    assert rows(store, "changes") == []


def test_a_file_that_an_older_crawl_did_not_look_for_is_not_taken_for_absent():
    folder, lookup = in_memory(without(MARIAN, "source.spm", "target.spm"))
    reader, batch = FolderReader(lookup, names.KNOWN_FILES - {"source.spm", "target.spm"}), Batch()
    batch.add(reader, reader.input(folder))
    assert {(row.vocabulary_outcome, row.doubt) for row in batch.release_rows} == {(None, "an unread file")}


def large_folders():
    """Each tokenizer.json is too long to be read whole."""
    vocabulary = words(1500)
    plain = t5(count=0, vocabulary=vocabulary, added=["<tool>"], model_type="llama")
    table = {piece: number for number, (piece, _) in enumerate(plain[JSON]["model"]["vocab"])}
    generic = edited(
        unset(without(plain, SPIECE), "extra_ids"), CONFIG, tokenizer_class="PreTrainedTokenizerFast"
    )
    padding = {f"unused-piece-with-a-long-name-{n}": len(table) + n for n in range(600)}
    padding["ab"] = len(table) + len(padding)
    byte_pairs = with_model(generic, type="BPE", vocab=table | padding, merges=["a b"] * 2000)
    return [
        *(t5(era, count=5, vocabulary=vocabulary, added=pairs("a")) for era in ("old", "mid", "new")),
        t5(count=0, vocabulary=vocabulary, block=[f"▁{name}" for name in sentinels(3)], model_type="mt5"),
        *(donut(pairs("total"), era, vocabulary=vocabulary) for era in ("old", "mid")),
        generic,
        edited(byte_pairs, JSON, added_tokens=byte_pairs[JSON]["added_tokens"][:3])
        | {CONFIG: unset(generic, "added_tokens_decoder")[CONFIG]},
    ]


def edit_decoder(files, change):
    decoder = files.get(CONFIG, {}).get("added_tokens_decoder")
    return edited(files, CONFIG, added_tokens_decoder=change(decoder)) if decoder else files


def with_gap(files):
    """A token that every file numbers far beyond the vocabulary."""
    token = token_object("<far>", False)
    files = edit_decoder(files, lambda decoder: decoder | {"9500": token})
    return edited(files, JSON, added_tokens=[*files[JSON]["added_tokens"], {"id": 9500, **token}])


MISHAPS = [
    lambda files: files | {ADDED: {name: 32099 - n for n, name in enumerate(sentinels(100))}},
    lambda files: files | {ADDED: {"<s_iitcdip>": 57523, "<s_synthdog>": 57524}},
    lambda files: files | {"preprocessor_config.json": {"processor_class": "DonutProcessor"}},
    lambda files: files | {SPIECE: sentencepiece(["<pad>", "</s>", "<unk>", *words(stem="other")])},
    lambda files: edit_decoder(files, lambda decoder: dict(list(decoder.items())[:-1])),
    lambda files: edit_decoder(files, lambda decoder: decoder | {"9000": token_object("<late>", False)}),
    lambda files: edited(files, CONFIG, pad_token="<new pad>"),
    lambda files: edited(files, CONFIG, add_prefix_space=True),
    lambda files: edited(files, CONFIG, extra_ids=9),
    lambda files: edited(files, CONFIG, tokenizer_class="LlamaTokenizer"),
    lambda files: edited(files, MODEL, vocab_size=1504),
    *(lambda files, name=name: without(files, name) for name in (CONFIG, MAP, ADDED, SPIECE, MODEL)),
]


def test_a_folder_gives_the_same_facts_over_http_as_from_disk_or_none(serve, tmp_path):
    chance, sound = random.Random(10), large_folders()
    folders = [mishap(files) for files in sound for mishap in [*MISHAPS[:2], with_gap]]
    for _ in range(90):
        files = chance.choice(sound)
        for mishap in chance.sample(MISHAPS, chance.randint(0, 3)):
            files = mishap(files)
        folders.append(files)
    hub = serve(*(FakeRepo(f"o/{number}", files) for number, files in enumerate(folders)))
    for name, files in zip(hub.repos, folders, strict=True):
        write_folder(tmp_path / "in" / name, files)
    crawl(hub, tmp_path / "http")
    crawl_paths(tmp_path / "disk", tmp_path / "in")
    http, disk = (tokcensus.open(tmp_path / name) for name in ("http", "disk"))

    # A large tokenizer.json goes by its hash on the Hub, and by its meaning on disk.
    apart = "revision, downloads, created_at, is_counted, tokenizer_id, variant_id, finding_codes"
    for query in (
        f"SELECT * EXCLUDE ({apart}) FROM tokenizers ORDER BY repo_id",
        "FROM outcomes ORDER BY repo_id, release",
        "FROM tokens ORDER BY repo_id, token",
    ):
        both = zip(http.sql(query).to_dicts(), disk.sql(query).to_dicts(), strict=True)
        differing = [
            (row["repo_id"], column, value, whole[column])
            for row, whole in both
            for column, value in row.items()
            if value not in (None, "unknown", whole[column])
        ]
        assert differing == []
    fired, whole = (set(census.sql("SELECT repo_id, code FROM findings").rows()) for census in (http, disk))
    assert fired - whole == set()
    assert whole - fired - set(http.sql("SELECT repo_id, code FROM unchecked").rows()) == set()
    assert http.tokenizers["vocabulary_size"].null_count() > 0  # or no file was read by its ends
