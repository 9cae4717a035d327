"""Finds a small edit that clears a finding whose usual remedy is a download or more training."""

from contextlib import suppress

from tokcensus.checking.misnamed_files import misnamed_files
from tokcensus.checking.result import CheckedTokenizer, Finding
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.parse.values import Evidence
from tokcensus.sources.target import Location, hub_file_names


def nearest_steps(finding: Finding, result: CheckedTokenizer, where: Location) -> list[str]:
    """Empty if there is no such edit."""
    if finding.code == "NO_VOCABULARY":
        return _rename_files(finding, where)
    return (
        _name_own_tokens(finding, result)
        or _drop_sentinels(finding, result)
        or _correct_all_special_ids(finding, result)
    )


def _rename_files(finding: Finding, where: Location) -> list[str]:
    wanted = [*(seen.file for seen in finding.evidence if seen.file), names.TOKENIZER_JSON]
    found = misnamed_files(wanted, _listed_files(where), where.on_disk)
    found = {name: found[name] for name in found if name != names.TOKENIZER_JSON} or found
    return [
        f"Rename {' or '.join(others[:3])} to {name}"
        + (", whichever the model was trained with" if others[1:] else "")
        + ". transformers finds a vocabulary only by its file name."
        for name, others in found.items()
    ]


def _name_own_tokens(finding: Finding, result: CheckedTokenizer) -> list[str]:
    misnamed = _evidence_of("SPECIAL_TOKEN_MISNAMED", result)
    if finding.code == "ID_BEYOND_VOCAB":
        follows = _ids_past_the_rows(result) <= len(misnamed)
    else:
        keys = {seen.key for seen in finding.evidence}
        follows = bool(keys) and keys <= {f"{seen.key}_id" for seen in misnamed}
    if not (misnamed and follows):
        return []
    return [f"Set {_settings(misnamed)}, as SPECIAL_TOKEN_MISNAMED says. The model itself needs no change."]


def _drop_sentinels(finding: Finding, result: CheckedTokenizer) -> list[str]:
    ends_in_sentinels = result.sentinel_0_id in (result.highest_id, result.model_vocab_size)
    count = _ids_past_the_rows(result)
    if not (finding.code == "ID_BEYOND_VOCAB" and ends_in_sentinels and count == result.sentinel_count):
        return []
    saved = " Then save the tokenizer anew from spiece.model." * (names.TOKENIZER_JSON in result.files)
    return [
        f"The model has rows for all but the {count} sentinels, so it was trained without them. In "
        f"tokenizer_config.json, set extra_ids to 0 and remove them from any list of tokens.{saved} "
        f"Only if you need sentinels, resize the embeddings to {finding.evidence[0].expected} and train them."
    ]


def _correct_all_special_ids(finding: Finding, result: CheckedTokenizer) -> list[str]:
    """One more stop id is no cure for a config.json that was written for another vocabulary."""
    file = finding.evidence[0].file if finding.code == "EOS_NOT_A_STOP_ID" and finding.fix else None
    others = [seen for seen in _evidence_of("SPECIAL_ID_DIFFERS", result) if seen.file == file]
    if not (file and others) or any(seen.key == "eos_token_id" for seen in others):
        return []
    return [
        f"The special ids of {file} are not this tokenizer's, as if it came from another model. Set "
        f"{_settings([*finding.evidence, *others])} there. If the model was trained with the ids as they "
        "are written, it is the tokenizer that is the wrong one."
    ]


def _evidence_of(code: str, result: CheckedTokenizer) -> list[Evidence]:
    return next((finding.evidence for finding in result.findings if finding.code == code), [])


def _settings(evidence: list[Evidence]) -> str:
    return " and ".join(f"{seen.key} to {seen.expected}" for seen in evidence)


def _ids_past_the_rows(result: CheckedTokenizer) -> int:
    return (result.highest_id or 0) + 1 - (result.model_vocab_size or 0)


def _listed_files(where: Location) -> list[str]:
    with suppress(OSError, TokcensusError):
        return [path.name for path in where.on_disk.iterdir()] if where.on_disk else hub_file_names(where)
    return []
