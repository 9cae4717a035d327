"""Generates a mix of repos whose right answers are known by construction."""

import base64
import functools
import json
import random
from collections import defaultdict
from typing import NamedTuple

from sentencepiece import SentencePieceNormalizer
from sentencepiece.sentencepiece_model_pb2 import NormalizerSpec

from tests.hub_server.repos import Content, FakeRepo, as_content
from tokcensus.demo.builders import donut, pairs, sentinels, t5, words

# Of the repos, the share with tokenizer files of their own, and of those, with a vocabulary of their own.
OWN_FILES, OWN_VOCABULARY = 0.10, 0.05
# Of those too, the share whose "model" section is written as in no other file. In a sample of real folders,
# 30 distinct tokenizer.json files with T5's vocabulary had 6 distinct sections. The stock files of the three
# save eras make three of each.
OWN_SECTION = (6 - 3) / (30 - 3)
# These three are assumptions: the shares of repos that name a base in their card, or only in config.json, and
# the number of repos to each distinct base.
_IN_CARD, _IN_CONFIG_ONLY, _REPOS_A_BASE = 0.4, 0.3, 10
_T5_PIECES = 32_000
_FIELDS = [f"field_{number}" for number in range(60)]
_KINDS = {
    "old": 22,
    "old-slow": 6,
    "mid": 36,
    "mid-slow": 8,
    "new": 10,
    "ascending": 3,
    "mt5": 3,
    "donut": 12,
}
_WEIGHTS = Content(b"weights", is_lfs=True)
_README = Content(b"# A model\n")


class Truth(NamedTuple):
    family: str
    extra_ids: int | None
    sentinel_count: int
    sentinel_order: str
    tag_pair_count: int


def _build(kind, vocabulary, fields=()):
    era, _, speed = kind.partition("-")
    if kind == "donut":
        return donut(pairs(*fields), vocabulary=vocabulary), Truth("donut", None, 0, "none", len(fields))
    if kind == "mt5":
        block = [f"▁{name}" for name in reversed(sentinels(100))]
        return t5(count=0, block=block, vocabulary=vocabulary, model_type="mt5"), Truth(
            "t5", 0, 100, "reversed", 0
        )
    if kind == "ascending":
        return t5(block=sentinels(100), vocabulary=vocabulary), Truth("t5", 100, 100, "ascending", 0)
    files = t5(era, vocabulary=vocabulary, slow=bool(speed), added=pairs(*fields, prefix=""))
    return files, Truth("t5", 100, 100, "reversed", len(fields))


@functools.cache
def _vocabulary(size, stem):
    return words(size, stem)


@functools.cache
def charsmap():
    """The table of SentencePiece's default normalizer, which T5 has."""
    spec = SentencePieceNormalizer(rule_name="nmt_nfkc").serialized_normalizer_spec()
    return base64.b64encode(NormalizerSpec.FromString(spec).precompiled_charsmap).decode()


@functools.cache
def _rest_of_json(kind, size, stem):
    """All of tokenizer.json after its added tokens, cut at the first score."""
    document = _build(kind, _vocabulary(size, stem))[0]["tokenizer.json"]
    if size >= _T5_PIECES:
        document["normalizer"] = {"type": "Precompiled", "precompiled_charsmap": charsmap()}
    text = json.dumps(document, indent=2, ensure_ascii=False).encode()
    before, score, after = text[text.index(b'  "normalizer"') :].partition(b" 0.0")
    return before + score, after


@functools.cache
def _sentencepiece(kind, size, stem):
    return Content(_build(kind, _vocabulary(size, stem))[0]["spiece.model"], is_lfs=True)


def _tokenizer(kind, size, stem, fields, max_length, spelling):
    """Files that differ in `spelling` write the first score with other digits, and so share no section."""
    files, truth = _build(kind, _vocabulary(size, stem), fields)
    if max_length:
        files["tokenizer_config.json"] |= {"max_length": max_length, "truncation_strategy": "longest_first"}
    if document := files.get("tokenizer.json"):
        truncation = {"direction": "Right", "max_length": max_length, "strategy": "LongestFirst", "stride": 0}
        head = {"version": "1.0", "truncation": truncation if max_length else None, "padding": None}
        text = json.dumps(head | {"added_tokens": document["added_tokens"]}, indent=2).encode()
        before, after = _rest_of_json(kind, size, stem)
        files["tokenizer.json"] = Content(text[:-2] + b",\n", before, b"e%d" % spelling, after)
    if "spiece.model" in files:
        files["spiece.model"] = _sentencepiece("mt5" if kind == "mt5" else "old", size, stem)
    return {
        name: value if name == "config.json" else as_content(value) for name, value in files.items()
    }, truth


def _model_files(kind, chance):
    """A generation config names the release that saved it, and releases have written one since 4.26."""
    if kind.startswith("old"):
        return {}
    version = {"transformers_version": f"4.{chance.randint(26, 57)}.{chance.randrange(3)}"}
    if kind != "donut":
        return {"generation_config.json": {"eos_token_id": 1, "pad_token_id": 0} | version}
    processor = {"processor_class": "DonutProcessor", "size": 320 * chance.randint(2, 8)}
    return {"generation_config.json": {"bos_token_id": 0} | version, "preprocessor_config.json": processor}


def population(count, *, vocabulary_size=_T5_PIECES, own_files=OWN_FILES, seed=0):
    """Repos and their truths. Each config.json is distinct; by default tokenizer.json is over 1 MB."""
    chance = random.Random(seed)
    spellings = {kind: number for number, kind in enumerate(_KINDS)}
    stock = {kind: _tokenizer(kind, vocabulary_size, "w", (), None, spellings[kind]) for kind in _KINDS}
    repos, truths = [], {}
    for number in range(count):
        kind = chance.choices(list(_KINDS), list(_KINDS.values()))[0]
        files, truth = stock[kind]
        if chance.random() < own_files:
            has_tags = kind == "donut" or chance.random() < 0.3
            fields = chance.sample(_FIELDS, chance.randint(1, 20)) if has_tags else ()
            stem = f"v{chance.randrange(12)}x" if chance.random() < OWN_VOCABULARY else "w"
            spelling = len(spellings) + number if chance.random() < OWN_SECTION else spellings[kind]
            files, truth = _tokenizer(kind, vocabulary_size, stem, fields, 16 + number, spelling)
        repo_id = f"owner-{chance.randrange(count // 3 + 1)}/model-{chance.getrandbits(40):x}"
        config = files["config.json"] | {"_name_or_path": repo_id} | {f"setting_{n}": n for n in range(50)}
        tag = "vision-encoder-decoder" if kind == "donut" else "mt5" if kind == "mt5" else "t5"
        repo = FakeRepo(
            repo_id,
            files
            | _model_files(kind, chance)
            | {"config.json": config, "README.md": _README, "model.safetensors": _WEIGHTS},
            tags=(tag, "license:mit"),
            downloads=int(chance.paretovariate(0.7)) % 10**8,
            created_at=f"{2022 + 5 * number // count}-{chance.randint(1, 11):02}-15T00:00:00.000Z",
        )
        repos.append(repo)
        truths[repo_id] = truth
    return repos, truths


def declare_bases(repos, seed=0):
    """Makes most repos declare a base, and gives those bases that no listing by tag finds.

    The first repos are the bases, popular by Zipf's law. Every fifth base lies outside the listing, and of
    those a third are missing and a third gated.
    """
    chance, outside, names = random.Random(seed), [], defaultdict(list)
    for number, repo in enumerate(repos[: len(repos) // _REPOS_A_BASE]):
        name = repo.id if number % 5 else f"outside/base-{number}"
        if name != repo.id and number % 3 != 1:
            files = {path: content for path, content in repo.files.items() if path != "config.json"}
            config = json.loads(repo.files["config.json"].read()) | {"_name_or_path": name}
            outside.append(FakeRepo(name, files | {"config.json": config}, tags=(), gated=number % 3 == 2))
        names[repo.tags[0]].append(name)
    for repo in repos[len(repos) // _REPOS_A_BASE :]:
        if (choices := names[repo.tags[0]]) and (draw := chance.random()) < _IN_CARD + _IN_CONFIG_ONLY:
            (base,) = chance.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])
            repo.base_model = base if draw < _IN_CARD else None
            config = json.loads(repo.files["config.json"].read())
            repo.commit({"config.json": config | {"_name_or_path": base, "run": repo.id}})  # still distinct
    return outside
