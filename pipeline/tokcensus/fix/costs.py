"""Says what is lost when a tokenizer gives up its class."""

from collections.abc import Iterable

from tokcensus.files import names
from tokcensus.fix.edits import GENERIC_CLASS
from tokcensus.fix.sources import Subject


def costs_of_freezing(subject: Subject, old_class: str, own_methods: Iterable[str]) -> list[str]:
    old_class = old_class.removesuffix("Fast")
    costs = [
        f"AutoTokenizer now gives {GENERIC_CLASS}, which version 5 calls TokenizersBackend, "
        f"and not {old_class}. use_fast=False gives it too.",
        f"Arguments that only {old_class} takes, such as those that rebuild its steps, have no effect.",
        f"Code that calls {old_class}.from_pretrained itself still gets that class's own pipeline.",
    ]
    if methods := sorted(set(own_methods)):
        costs.insert(1, f"That class's own methods are gone, or are the generic ones: {', '.join(methods)}.")
    if names.text_encoder_path(
        subject.where.on_disk.name if subject.where.on_disk else subject.where.subfolder
    ):
        costs.append(
            f"If a diffusers model_index.json names the class of this folder, name {GENERIC_CLASS} there too."
        )
    return costs
