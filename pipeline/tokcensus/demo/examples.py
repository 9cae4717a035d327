"""Three constructed crawls, varied enough to fill the report."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from tokcensus.crawl.publish import publish_files
from tokcensus.demo.builders import (
    METASPACE,
    UNSET_MAX_LENGTH,
    Files,
    byt5,
    donut,
    encode,
    pairs,
    sentinels,
    t5,
    words,
)
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.files.records import Blob, FileRef, Folder, Repo, git_blob_id, whole_blob
from tokcensus.store.layout import Store
from tokcensus.store.manifest import Scope

_CRAWL_DATES = ("2026-01-05", "2026-04-06", "2026-07-06")
_RECEIPT = ("menu", "name", "count", "price", "subtotal", "tax", "total")
_INVOICE = ("invoice_no", "invoice_date", "seller", "client", "iban", "total", "due date", "due_date")


class _Example(NamedTuple):
    name: str
    copies: int
    year: int
    files: Files
    base: str | None = None


def write_demo(store: Store) -> None:
    manifests = store.manifests()
    if any(manifest.kind != "constructed" for manifest in manifests):
        raise TokcensusError(f"{store.root} holds real crawls; give the demo a store of its own")
    for week in range(len(manifests), len(_CRAWL_DATES)):
        publish_files(store, Scope("constructed"), _crawl(week), f"{_CRAWL_DATES[week]}T06:00:00Z")


def _examples(week: int) -> list[_Example]:
    english, many_languages = words(2000, "en"), words(6000, "xx")
    pieces = [f"▁{name}" for name in reversed(sentinels(100))]
    shuffled = random.Random(1).sample(sentinels(100), 100)
    leftovers: Files = {"max_length": 128, "truncation_strategy": "longest_first", "pad_to_multiple_of": None}
    markup = [*pairs("question", "answer", "context", prefix="", closer_first=True), "<hl>"]
    awkward = pairs("$x$", "=1+1", "a|b", "script", "合計", "ยอดรวม", prefix="")
    stock = t5("mid", vocabulary=english, legacy=True)
    marked_up = t5(vocabulary=english, added=markup, chat_template="{{ messages[-1].content }}")
    small_block = t5(count=48, vocabulary=words(3000, "vi"), model_max_length=1024)
    no_model = {
        name: value for name, value in t5(add_prefix_space=True).items() if name != names.SPIECE_MODEL
    }
    return [
        _Example("t5-base", 14, 2022, t5("old", vocabulary=english)),
        _Example("t5-tuned", 30, 2024, stock, "t5-base"),
        _Example("t5-slow", 6, 2023, t5("mid", vocabulary=english, slow=True, legacy=False), "t5-base"),
        _Example(
            "t5-trained", 9, 2024, t5(vocabulary=english, model_max_length=UNSET_MAX_LENGTH, **leftovers)
        ),
        _Example("t5-version-5", 2 + 7 * week, 2026, t5("new", vocabulary=english), "t5-base"),
        _Example("t5-resaved", 2, 2025, t5("new", vocabulary=english) if week == 2 else stock, "t5-base"),
        _Example("t5-markup", 5, 2023, _saving(marked_up, pre_tokenizer=METASPACE), "t5-base"),
        _Example("t5-awkward-tags", 3, 2025, t5(vocabulary=english, added=[*awkward, "[/INST]"]), "t5-base"),
        _Example(
            "t5-small-block",
            3,
            2023,
            _saving(small_block, normalizer={"type": "Lowercase"}),
            "t5-small-block",
        ),
        _Example("t5-scrambled", 1, 2023, t5(block=shuffled, vocabulary=words(500, "zz"))),
        _Example("t5-miscounted", 3, 2024, t5(vocabulary=english, extra_ids=96), "t5-base"),
        _Example(
            "t5-miscounted-tuned", 2, 2025, t5(vocabulary=english, extra_ids=96, legacy=True), "t5-miscounted"
        ),
        _Example("t5-no-sentinels", 2, 2022, t5("old", count=0, vocabulary=words(4000, "ar"))),
        _Example("t5-prefix-space", 2, 2025, no_model),
        _Example("t5-names-only", 1, 2022, {names.SPECIAL_TOKENS_MAP: stock[names.SPECIAL_TOKENS_MAP]}),
        _Example(
            "mt5",
            8,
            2022,
            t5("old", count=0, block=pieces, vocabulary=many_languages, model_type="mt5"),
            "mt5",
        ),
        _Example("mt5-slow", 2, 2024, t5(slow=True, tokenizer_class="MT5Tokenizer", model_type="mt5")),
        _Example("byt5", 4, 2023, byt5()),
        _Example("donut-base", 3, 2022, donut(era="old")),
        _Example(
            "donut-receipts",
            8,
            2023,
            donut([*pairs(*_RECEIPT), "<s_receipt>"], start="<s_receipt>"),
            "donut-base",
        ),
        _Example(
            "donut-invoices",
            3 + week,
            2024,
            donut([*pairs(*_INVOICE, closer_first=True), "<s_invoice>"]),
            "donut-base",
        ),
        _Example(
            "donut-questions",
            3,
            2023,
            donut([*pairs("question", "answer"), "<yes/>", "<no/>"], are_special=True),
            "donut-base",
        ),
        _Example(
            "donut-classes",
            2,
            2025,
            donut([*pairs("class"), "<letter/>", "<form/>", "</s_note>"], start="<s>"),
        ),
        _Example("withdrawn", 2 if week < 2 else 0, 2023, stock),
        _Example("weights-only", 5, 2024, {}),
        _Example("gated", 2, 2025, {}),
    ]


def _saving(files: Files, **parts: object) -> Files:
    return files | {names.TOKENIZER_JSON: files[names.TOKENIZER_JSON] | parts}


def _crawl(week: int) -> Iterator[tuple[Repo, list[Blob]]]:
    for example in _examples(week):
        blobs = {name: whole_blob(data) for name, data in sorted(encode(example.files).items())}
        refs = tuple(FileRef(name, blob.key) for name, blob in blobs.items())
        for copy in range(example.copies):
            chance = random.Random(f"{example.name}{copy}")
            repo = Repo(
                f"example-{chance.randrange(40):02}/{example.name}-{copy}"
                if copy
                else f"example/{example.name}",
                "constructed",
                revision=git_blob_id(repr(refs).encode()),
                downloads=int(chance.paretovariate(1.1) * (40 if copy else 900)),
                created_at=f"{min(example.year + copy % 2, 2026)}-01-0{2 if copy else 1}T00:00:00Z",
                license=chance.choice(["apache-2.0", "mit"]),
                base_model=example.base and f"example/{example.base}",
            )
            if example.name == "gated":
                yield repo.ended("gated", "access has to be requested"), []
            else:
                yield repo.with_folders([Folder("", refs)] if refs else []), list(blobs.values())
