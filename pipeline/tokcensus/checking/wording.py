"""Words the result of `check`: the verdict, then what to do, and the details only on request."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tokcensus.checking.result import CheckedTokenizer, CheckResult, Finding, LabelCoverage, ShownFacts
from tokcensus.comparison.changes import listed
from tokcensus.printable import wrapped
from tokcensus.report.formats import cell_text, counted, location, part_of
from tokcensus.side_by_side.wording import change_lines, what_is_added

_MARKS = {"safe": " [fixable]", "unsafe": " [fixable with --unsafe]", None: ""}
_OUTCOMES = {"works": "works", "fails": "does not load", "stub": "loads with no vocabulary"}
_IDS = {
    "none": "The ids are the same",
    "ties": "The ids are the same, but for ties between equally good splits,",
    "edge cases": "Edge cases, but no ordinary text, get other ids",
    "ordinary text": "Ordinary text gets other ids",
}
_ASPECTS = {
    "decoding": "the decoded text",
    "pair": "the ids or token types of a pair of texts",
    "special tokens": "the special tokens",
    "slow class": "what use_fast=False gives",
    "chat": "how a chat is encoded",
}
_SENTINEL_FACTS = ("extra_ids", "sentinel_count", "sentinel_order", "sentinel_0_id", "sentinel_id_source")
_MOST_KEYS_SHOWN = 100


def check_lines(result: CheckResult, *, is_verbose: bool) -> list[str]:
    lines, tokenizers = [_verdict(result)], result.tokenizers
    for one in tokenizers:
        if len(tokenizers) > 1:
            lines += ["", f"{location(one.repo_id, one.subfolder)}: {_tally([one])}."]
        lines += _tokenizer_lines(one, is_verbose)
    if result.fix_command:
        lines += ["", f"To see the repair: {result.fix_command}"]
    return lines


def _verdict(result: CheckResult) -> str:
    tokenizers = result.tokenizers
    tally = _tally(tokenizers) + f" in {len(tokenizers):,} tokenizers" * (len(tokenizers) > 1)
    if result.verdict == "unchecked":
        return f"{result.target} could not be checked in full. So far: {tally}."
    if result.verdict == "fails":
        return f"{result.target} fails the check: {tally}."
    uncompared = sum(not one.is_compared for one in tokenizers)
    if not uncompared:
        return f"{result.target} passes, with {tally}."
    how_many = f" The ids of {uncompared:,} were not compared." * (len(tokenizers) > 1)
    return f"{result.target} passes the checks on its files alone, with {tally}.{how_many}"


def _tally(tokenizers: Sequence[CheckedTokenizer]) -> str:
    counts = Counter(finding.severity for one in tokenizers for finding in one.findings)
    counts["damaged file"] = sum(len(one.notes) for one in tokenizers)
    counts["untagged key"] = sum(len(one.like.missing) for one in tokenizers if one.like)
    found = [
        counted(counts[noun], noun)
        for noun in ("error", "warning", "damaged file", "untagged key")
        if counts[noun]
    ]
    return ", ".join(found) or "no error and no warning"


def _tokenizer_lines(one: CheckedTokenizer, is_verbose: bool) -> Iterator[str]:
    for sentence in (*_load_sentences(one), *_base_sentences(one), *(f"Note: {note}" for note in one.notes)):
        yield from wrapped("  ", sentence, 4)
    for finding in one.findings:
        if is_verbose or finding.severity != "info":
            yield from ["", *_finding_lines(finding, one, is_verbose)]
    if one.like:
        yield from ["", *_coverage_lines(one.like)]
    if closing := [line for lead, text in _closing_notes(one, is_verbose) for line in wrapped(lead, text, 2)]:
        yield from ["", *closing]
    if is_verbose:
        yield from ["", *_fact_lines(one)]


def _load_sentences(one: CheckedTokenizer) -> Iterator[str]:
    loaded = [outcome for outcome in one.outcomes if outcome.basis != "predicted"]
    # The predictions speak only where nothing was loaded, and then for the two current releases.
    shown = loaded or one.outcomes[-2:]
    versions: dict[str, list[str]] = {}
    for outcome in (outcome for outcome in shown if outcome.outcome):
        versions.setdefault(_OUTCOMES[outcome.outcome or ""], []).append(outcome.transformers)
    clauses = "; ".join(
        f"it {verb} under transformers {' and '.join(under)}" for verb, under in versions.items()
    )
    if clauses:
        yield f"I{clauses[1:]}." if loaded else f"Going by its files, {clauses}."
    if one.ids_change is None:
        yield f"Ids not compared: {one.ids_change_reason}."
        return
    yield f"{_IDS[one.ids_change]} from {one.compared_before} to {one.compared_after}."
    if others := [_ASPECTS[aspect] for aspect in one.changed_aspects if aspect != "ids"]:
        yield f"There is a change in {' and in '.join(others)}. `tokcensus verify` shows it."


def _base_sentences(one: CheckedTokenizer) -> Iterator[str]:
    if (base := one.base) is None:
        return
    if (compared := base.comparison) is None:
        yield f"Not compared with its base {base.name}, which {base.basis}: {base.reason}."
        return
    yield f"Its base is {base.name}, which {base.basis}."
    it = f"Under {compared.b.transformers}, it"
    if compared.verdict == "extends":
        tokens = f": {listed(compared.added, 6)}" * bool(compared.added)
        yield f"{it} is the base plus {what_is_added(compared)}, with no id moved{tokens}."
    elif compared.verdict == "same":
        yield f"{it} is the same as the base."
    else:
        yield f"{it} differs from the base."


def _finding_lines(finding: Finding, one: CheckedTokenizer, is_verbose: bool) -> Iterator[str]:
    yield f"{finding.severity} {finding.code}: {finding.message}{_MARKS[finding.fix]}"
    if finding.code == "DIFFERS_FROM_BASE" and one.base and one.base.comparison is not None:
        yield from (f"  {line}" for line in change_lines(one.base.comparison, ("base", "yours")) if line)
    if is_verbose:
        yield from wrapped("  affects  ", finding.affects)
    if not finding.steps:
        yield from wrapped("  remedy   ", finding.remedy)
    for number, step in enumerate(finding.steps, 1):  # not wrapped, so that a command can be copied
        yield f"  {'remedy' if number == 1 else '':<9}{f'{number}. ' * (len(finding.steps) > 1)}{step}"
    if seen := finding.prevalence:
        share = part_of(seen.repos, seen.repo_total, "repos")
        yield f"  seen in  {share} of crawl {seen.snapshot_id} ({seen.kind})"


def _closing_notes(one: CheckedTokenizer, is_verbose: bool) -> Iterator[tuple[str, str]]:
    if one.ignored:
        yield "Ignored: ", ", ".join(one.ignored)
    if is_verbose:
        if one.not_checked:
            yield "Not checked, for want of a file or a real load: ", ", ".join(one.not_checked)
        return
    hidden = []
    if notes := sum(finding.severity == "info" for finding in one.findings):
        hidden.append(f"{counted(notes, 'finding')} for information")
    if one.not_checked:
        hidden.append(f"{counted(len(one.not_checked), 'rule')} that lacked a file or a real load")
    if hidden:
        yield "--verbose shows ", f"{', and '.join(hidden)}."


def _fact_lines(one: CheckedTokenizer) -> Iterator[str]:
    skipped = set() if one.sentinel_count or one.family == "t5" else set(_SENTINEL_FACTS)
    skipped |= set() if one.tag_pair_count or one.family == "donut" else {"tag_pair_count"}
    for name in ("revision", *ShownFacts.__struct_fields__):
        if name not in skipped and (value := getattr(one, name)) not in (None, []):
            yield from wrapped(
                f"  {name:<20} ", ", ".join(value[:200]) if isinstance(value, list) else cell_text(value)
            )
    for outcome in one.outcomes:
        # A failure's reason is among the findings.
        reason = f": {outcome.reason}" if outcome.outcome == "stub" else ""
        basis = "predicted" if outcome.basis == "predicted" else "loaded"
        told = f"{outcome.outcome} ({basis}){reason}" if outcome.outcome else outcome.reason or ""
        yield from wrapped(f"  {f'transformers {outcome.transformers}':<20} ", told)


def _coverage_lines(like: LabelCoverage) -> Iterator[str]:
    missing, keys = like.missing, f"{like.keys:,} keys in your labels"
    yield (
        f"No pair of tags for {len(missing):,} of the {keys}:" if missing else f"All {keys} have their tags."
    )
    for entry in missing[:_MOST_KEYS_SHOWN]:
        similar = f"; there are tags for {entry.similar_field}" if entry.similar_field else ""
        yield f"  {entry.key}  (in {entry.labels:,} of {like.labels:,}{similar})"
    if len(missing) > _MOST_KEYS_SHOWN:
        yield f"  and {len(missing) - _MOST_KEYS_SHOWN:,} more, which --format json lists"
    if missing:
        yield "Before you fine-tune, add <s_KEY> and </s_KEY> for each, and resize the decoder's embeddings."
