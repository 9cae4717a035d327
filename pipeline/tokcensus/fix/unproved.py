"""Proposes a repair from the files alone, where no real load can be made."""

from dataclasses import replace

from tokcensus.files import names
from tokcensus.fix.choosing import choose_reference
from tokcensus.fix.edits import GENERIC_CLASS, INDEX_ABOVE, Edit, Files, applied, with_values
from tokcensus.fix.examining import Examiner
from tokcensus.fix.explaining import costs_of_freezing
from tokcensus.fix.mends import SAFE_MENDS
from tokcensus.fix.outcome import Repair
from tokcensus.fix.sources import Subject
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.settings import OLD_LIST
from tokcensus.profiles.loader import make_loader
from tokcensus.profiles.profile import current_profiles
from tokcensus.query.sql import Row

# The profiles do not record this.
_PAD_ON_THE_LEFT = ("CodeLlama", "Cohere", "Gemma", "Llama", "XLNet")


def propose(subject: Subject, why_unproved: str, *, is_unsafe: bool, named: str | None) -> Repair:
    examiner = Examiner(subject)
    before = examiner.check(subject.files)
    edits = examiner.safe_edits(is_provable=bool(_working(before)))
    if is_unsafe:
        edits = examiner.unsafe_edits(edits)
    files = applied(subject.files, edits)
    mended = examiner.check(files)
    era = examiner.check(examiner.readable(edits))["save_era"]
    choice = choose_reference(
        _working(mended) if named else _working(before) or _working(mended), era, files, named
    )
    repair = Repair(subject, "unproved", why_unproved, choice, edits, checked=mended)
    needs_more = any(f["fix"] == "safe" and f["code"] not in SAFE_MENDS for f in mended["findings"])
    is_freezable = needs_more and INDEX_ABOVE not in files  # only a load shows what a pipeline's class does
    if is_freezable and choice and (frozen := _freezing(examiner.parsed(files), choice.transformers)):
        repair = replace(repair, edits=[*edits, frozen], keeps_class=False)
        repair.costs = costs_of_freezing(mended["tokenizer_class"] or "the model's own class", ())
        repair.checked = examiner.check(repair.files)
    return repair


def _working(checked: Row) -> list[str]:
    works = {outcome["release"] for outcome in checked["outcomes"] if outcome["outcome"] == "works"}
    return [profile.version for profile in current_profiles() if profile.release in works]


def _freezing(parsed: ParsedFolder, reference: str) -> Edit | None:
    """Only version 4 runs tokenizer.json much as it stands. Any other pipeline takes a real load to get."""
    older = current_profiles()[0]
    loader = make_loader(parsed, older)
    if reference != older.version or names.TOKENIZER_JSON not in loader.source.files:
        return None
    written = parsed.config.values.keys() | parsed.legacy_map.values.keys()
    is_bert_like = loader.traits.default_tokens.get("cls_token") == "[CLS]"
    values: dict[str, object] = dict(loader.traits.default_tokens)
    values["model_input_names"] = ["input_ids", *["token_type_ids"] * is_bert_like, "attention_mask"]
    values |= {OLD_LIST: loader.appended} if loader.appended else {}
    values |= {"padding_side": "left"} if (loader.choice.name or "").startswith(_PAD_ON_THE_LEFT) else {}
    supplied = {key: value for key, value in values.items() if key not in written}

    def apply(files: Files) -> Files:
        return with_values(files, supplied | {"tokenizer_class": GENERIC_CLASS})

    return Edit(
        f"Load tokenizer.json as it stands, with {GENERIC_CLASS}; a real load may find that less is enough",
        apply,
    )
