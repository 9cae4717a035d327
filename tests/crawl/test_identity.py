"""A folder has the same facts and ids however it arrives, and any file tells two tokenizers apart."""

import json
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
    facts_of,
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
from tokcensus.demo.builders import donut, encode, pairs, sentencepiece, sentinels, t5, token_object, words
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


def test_vocabulary_id_covers_the_whole_vocabulary_in_any_file():
    pieces = words(200)
    same = (
        t5("old", vocabulary=pieces, slow=True),
        t5("new", vocabulary=pieces, count=3, added=["<x>", "y"]),
    )
    swapped = t5(vocabulary=[*pieces[:50], pieces[51], pieces[50], *pieces[52:]])
    (shared,) = {facts_of(files).vocabulary_id for files in same}
    assert len({shared, facts_of(swapped).vocabulary_id, None}) == 3


def test_a_file_that_an_older_crawl_did_not_look_for_is_not_taken_for_absent():
    folder, lookup = in_memory(without(MARIAN, "source.spm", "target.spm"))
    reader, batch = FolderReader(lookup, names.KNOWN_FILES - {"source.spm", "target.spm"}), Batch()
    batch.add(reader, reader.input(folder))
    assert {(row.vocabulary_outcome, row.doubt) for row in batch.release_rows} == {(None, "an unread file")}


def large_folders():
    """Each tokenizer.json is long enough to be cut into sections."""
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
    lambda files: files | {"generation_config.json": {"eos_token_id": 7}, "adapter_config.json": {}},
    lambda files: files | {MODEL: json.dumps(files.get(MODEL)).encode("utf-8-sig")},
    *(lambda files, name=name: without(files, name) for name in (CONFIG, MAP, ADDED, SPIECE, MODEL)),
]


def all_facts(store, names=None):
    """Of each folder, every fact, outcome, token and finding. `names` gives its repo another name."""
    census, found = tokcensus.open(store), {}
    of_crawl = "input_key, input_id, tokenizer_key, token_set_id, is_surveyed"
    for query in (
        f"SELECT repo_id, facts.* EXCLUDE ({of_crawl}) FROM described_folders JOIN inputs AS facts "
        "USING (input_key)",
        "SELECT repo_id, release, outcome, reason FROM outcomes ORDER BY ALL",
        "SELECT repo_id, token, token_id, kind FROM tokens ORDER BY ALL",
        "SELECT repo_id, code, severity, message FROM findings ORDER BY ALL",
    ):
        for row in census.sql(query).to_dicts():
            repo_id = row.pop("repo_id")
            found.setdefault(names[repo_id] if names else repo_id, []).append(row)
    return found


def test_a_folder_gives_the_same_facts_over_http_as_from_disk(serve, tmp_path):
    chance, sound = random.Random(10), large_folders()
    folders = [*map(with_gap, sound), *(mishap(chance.choice(sound)) for mishap in MISHAPS)]
    for _ in range(30):
        files = chance.choice(sound)
        for mishap in chance.sample(MISHAPS, chance.randint(0, 3)):
            files = mishap(files)
        folders.append(files)
    folders.append(sound[0] | {JSON: encode(sound[0])[JSON].replace(b"-3.0", b"-3.0,", 1)})

    # On the Hub some lie in LFS, which names a content by another hash, or are indented in another way.
    ways = [
        dict,
        lambda files: in_lfs(files, JSON),
        lambda files: files | {JSON: json.dumps(files[JSON]).encode()},
    ]
    served = [*(chance.choice(ways)(files) for files in folders[:-1]), folders[-1]]
    hub = serve(*(FakeRepo(f"o/{number}", files) for number, files in enumerate(served)))
    for name, files in zip(hub.repos, folders, strict=True):
        write_folder(tmp_path / "in" / name, files)
    crawl(hub, tmp_path / "http")
    crawl_paths(tmp_path / "disk", tmp_path / "in")
    from_disk = all_facts(tmp_path / "disk")
    assert all_facts(tmp_path / "http") == from_disk
    assert len(from_disk) == len(folders)
