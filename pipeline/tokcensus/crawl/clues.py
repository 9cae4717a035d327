"""Tells from a row of the listing whether a repo may hold a tokenizer of the families asked for."""

import re

from tokcensus.facts.family import T5_MODEL_TYPES
from tokcensus.files import names
from tokcensus.files.records import Repo
from tokcensus.hub.metadata import Listed

FAMILY_TAGS = {
    # T5Gemma has Gemma's tokenizer, but its repos may hold a T5's as well.
    "t5": (*T5_MODEL_TYPES, "t5gemma", "t5gemma2"),
    # The model type that Donut shares with TrOCR and Nougat; only the files tell them apart.
    "donut": ("vision-encoder-decoder", "donut"),
}
# Says nothing of the repo: it is a candidate only while the listing does not show all its files.
UNLISTED_FILES = "unlisted files"
_NAME_HINTS = {"t5": re.compile(r"t5|ul2", re.IGNORECASE), "donut": re.compile(r"donut", re.IGNORECASE)}


def is_in_scope(repo: Repo, author: str | None) -> bool:
    """A survey of the Hub is the same with and without a token. A mirror may ignore `author`."""
    return repo.repo_id.lower().startswith(f"{author.lower()}/") if author else not repo.is_private


def family_tags(families: tuple[str, ...]) -> list[str]:
    return [tag for family in families for tag in FAMILY_TAGS.get(family, ())]


def tag_routes(families: tuple[str, ...]) -> set[str]:
    """Each `found_by` that a tag of these families gives."""
    return {f"tag {tag}" for tag in family_tags(families)}


def tag_clue(listed: Listed, families: tuple[str, ...]) -> str | None:
    tags = family_tags(families)
    return next((f"tag {tag}" for tag in tags if tag in listed.tags or tag == listed.model_type), None)


def find_clue(listed: Listed, families: tuple[str, ...]) -> str | None:
    """Why a row of the whole listing is a candidate. Its files decide the family later."""
    if clue := tag_clue(listed, families):
        return clue
    folders = names.tokenizer_folders(listed.files or {})
    root = folders.get("", {})
    if "t5" in families:
        for folder, files in folders.items():
            if names.text_encoder_path(folder) and names.MERGES not in files:  # merges.txt means CLIP
                return "pipeline folder"
        if any(names.SPIECE_MODEL in files for files in folders.values()):
            return "spiece.model"
    if root and names.MODEL_CONFIG not in root and names.ADAPTER_CONFIG not in root:
        return "tokenizer only"
    # Old cards name their base by an alias such as "t5-small", which no listed id equals.
    named = f"{listed.repo.repo_id} {listed.repo.base_model or ''}"
    if (folders or listed.files is None) and any(_NAME_HINTS[family].search(named) for family in families):
        return "base model" if listed.repo.base_model else "name"
    # The clue may lie in the part of the list that the Hub left out; only the repo's tree can tell.
    is_open = listed.cut_files is not None or (listed.files is None and listed.model_type is None)
    if is_open and not listed.is_bare:
        return UNLISTED_FILES
    return None
