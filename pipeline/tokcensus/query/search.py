"""Finds checkpoints by the fields that their tags cover."""

import re

import msgspec

from tokcensus.checking.result import ReleaseOutcome
from tokcensus.errors import TokcensusError
from tokcensus.escaping import storable
from tokcensus.query.survey import Survey

_MAX_FIELDS = 2000
# Every Donut tokenizer has these, so as a prompt they name no task.
_BARE_PROMPTS = ("<s>", "</s>", "<pad>", "<unk>")
_USAGE = """\
from PIL import Image
from transformers import AutoProcessor, VisionEncoderDecoderModel

processor = AutoProcessor.from_pretrained({source})
model = VisionEncoderDecoderModel.from_pretrained({source})
pixels = processor(Image.open("page.png").convert("RGB"), return_tensors="pt").pixel_values
prompt = {prompt!r}{remark}
prompt_ids = processor.tokenizer(prompt, add_special_tokens=False, return_tensors="pt").input_ids
longest = model.decoder.config.max_position_embeddings
ids = model.generate(pixels, decoder_input_ids=prompt_ids, max_length=longest)
text = processor.batch_decode(ids[:, 1:])[0].removesuffix(processor.tokenizer.eos_token)
print(processor.token2json(text))"""


class Match(msgspec.Struct):
    """The soundest checkpoint with one set of fields."""

    repo_id: str
    subfolder: str
    revision: str | None
    coverage: float
    matched: list[str]
    matched_as: list[str]
    missing: list[str]
    field_count: int
    task_prompt: str | None
    license: str | None
    downloads: int | None
    repos: int
    same_schema: list[str]
    outcomes: list[ReleaseOutcome]
    fields: list[str]
    family: str
    is_broken: bool
    errors: list[str]
    link: str | None = None
    is_prompt_bare: bool = False
    usage: str | None = None


def search(survey: Survey, fields: list[str], limit: int) -> list[Match]:
    names = (re.sub(r"^</?(?:s_)?(.+)>$", r"\1", storable(field).strip()) for field in fields)
    wanted = list({name.lower(): name for name in names if name}.values())
    if not wanted:
        raise TokcensusError("name at least one field, or give --like FILE")
    if len(wanted) > _MAX_FIELDS:
        raise TokcensusError(f"{len(wanted):,} fields is over the limit of {_MAX_FIELDS:,}")
    rows = survey.lookup("search", wanted=wanted, limit=limit)
    matches = msgspec.convert(rows, list[Match])
    for found in matches:
        found.link = survey.manifest.link(found.repo_id, found.revision, found.subfolder)
        found.is_prompt_bare = found.task_prompt in _BARE_PROMPTS
        found.usage = _usage(found, is_on_hub=survey.manifest.has_hub_names)
    return matches


def _usage(row: Match, *, is_on_hub: bool) -> str | None:
    """Python that runs a Donut checkpoint. Strangers' text goes into it only as a literal."""
    if row.family != "donut" or row.is_broken:
        return None
    options = (f"{key}={value!r}" for key in ("subfolder", "revision") if (value := getattr(row, key)))
    prompt, remark = row.task_prompt or "<s>", ""
    if row.task_prompt is None:
        remark = "  # a guess: the files do not name the prompt, so look in the model card"
    elif prompt in _BARE_PROMPTS:
        remark = "  # only the start token: if the model card names a task prompt, use that"
    if {"question", "answer"} <= set(row.fields):
        prompt += "<s_question>What is the total?</s_question><s_answer>"
    name = row.repo_id if is_on_hub else f"./path/to/{row.repo_id}"
    return _USAGE.format(source=", ".join([repr(name), *options]), prompt=prompt, remark=remark)
