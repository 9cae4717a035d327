"""Puts into words how two pipelines differ, and what each makes of a text."""

from typing import TypedDict

from tokcensus.escaping import shortened, storable
from tokcensus.files import names
from tokcensus.parse.steps import described
from tokcensus.parse.values import TOKEN_FLAGS, Evidence, Token, quoted
from tokcensus.profiles.pipelines.building import Pipeline
from tokcensus.profiles.pipelines.comparing import Cause
from tokcensus.profiles.pipelines.frames import TEXT_PIECE
from tokcensus.profiles.pipelines.running import Encoded

_MOST_PARTS = 20


class Shown(TypedDict):
    before: str
    after: str


def shown_pair(before: Encoded, after: Encoded) -> Shown:
    """A token that both have is shown with its id if that is what differs."""
    ids = [{piece.text: piece.id for piece in encoded or ()} for encoded in (before, after)]
    moved = {text for text in ids[0].keys() & ids[1].keys() if ids[0][text] != ids[1][text]}

    def shown(encoded: Encoded) -> str:
        if encoded is None:
            return "an error"
        words = (f"{p.text}={p.id}" if p.text in moved and p.id is not None else p.text for p in encoded)
        return storable(shortened(f"[{' '.join(words)}]", 300))

    return Shown(before=shown(before), after=shown(after))


def changed_parts(cause: Cause, old: Pipeline, new: Pipeline) -> list[Evidence]:
    was, now = _described(cause, old), _described(cause, new)
    keys = [key for key in was | now if was.get(key) != now.get(key)]
    if cause == "added tokens":
        file = names.TOKENIZER_CONFIG
    else:
        file = names.TOKENIZER_JSON
        keys = ["model.type"] if "model.type" in keys else keys  # its settings cannot be compared then
    return [Evidence(file, key, now.get(key, "absent"), was.get(key, "absent")) for key in keys[:_MOST_PARTS]]


def _described(cause: Cause, pipeline: Pipeline) -> dict[str, str]:
    if cause == "steps":
        return {name: described(getattr(pipeline, name)) for name in ("normalizer", "pre_tokenizer")}
    if cause == "frame":
        pieces = (
            piece.text if piece == TEXT_PIECE else f"{piece.text}={piece.id}" for piece in pipeline.frame
        )
        return {"post_processor": storable(shortened(" ".join(pieces), 200))}
    if cause == "added tokens":
        return {shortened(content, 100): _token(token) for content, token in pipeline.added.items()}
    model = pipeline.model
    settings = {storable(shortened(f"model.{key}", 60)): quoted(v) for key, v in model.settings.items()}
    if isinstance(model.merges, str):
        settings["model.merges"] = f"ranked {model.merges}"
    if model.vocabulary:
        settings["model.vocab"] = f"{len(model.vocabulary.pieces)} pieces [{model.vocabulary.content_id[:6]}]"
    return settings


def _token(token: Token) -> str:
    flags = (name for name, is_on in zip(TOKEN_FLAGS, token[2:], strict=True) if is_on and name != "special")
    return ", ".join([f"id {token.id}", *flags])
