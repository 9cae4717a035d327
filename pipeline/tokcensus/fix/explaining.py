"""Says why a repair fails, and what is lost when a tokenizer gives up its class."""

from collections.abc import Iterable, Sequence

from tokcensus.escaping import shortened
from tokcensus.fix.edits import GENERIC_CLASS
from tokcensus.fix.matching import Reference
from tokcensus.fix.trial_loader import SWITCHES_LANGUAGE, Load


def costs_of_freezing(old_class: str, own_methods: Iterable[str]) -> list[str]:
    old_class = old_class.removesuffix("Fast")
    costs = [
        f"AutoTokenizer now gives {GENERIC_CLASS}, which version 5 calls TokenizersBackend, "
        f"and not {old_class}. use_fast=False gives it too.",
        f"Arguments that only {old_class} takes, such as those that rebuild its steps, have no effect.",
        f"Code that calls {old_class}.from_pretrained itself still gets that class's own pipeline.",
    ]
    if methods := sorted(set(own_methods)):
        costs.insert(1, f"That class's own methods are gone, or are the generic ones: {', '.join(methods)}.")
    if SWITCHES_LANGUAGE in methods:
        costs.insert(0, "Every text now gets the same language code: src_lang and tgt_lang have no effect.")
    return costs


def why_it_does_not_load(loads: Sequence[Load]) -> str:
    return "; ".join(
        f"under {load.build.label}, {shortened(load.trouble, 160)}" for load in loads if load.trouble
    )


def why_no_edit_serves(reference: Reference, loads: Sequence[Load], other_references: Sequence[str]) -> str:
    """`loads` are those of the last attempt."""
    hint = "".join(
        f". If the model does as well with the ids of {other}, try --reference {other}"
        for other in other_references[-1:]
    )
    name = reference.loaded_class.removesuffix("Fast")
    forced = next((load for load in loads if not (load.trouble or load.is_generic)), None)
    if reference.traits.needs_class:
        obstacle = f"speech recognition does not run without {name}"
    elif reference.pipeline is None:
        obstacle = f"{name} has no pipeline to freeze"
    elif not reference.can_freeze:
        obstacle = "a frozen pipeline would ignore src_lang. If one language is enough, pass --unsafe"
    elif forced:
        obstacle = (
            f"{forced.build.label} picks {forced.held.about.loaded_class} whatever the files say. "
            f"Load it with {GENERIC_CLASS}, and not with AutoTokenizer"
        )
    else:
        obstacle = "a frozen pipeline differs too"
    return f"no setting is enough, and {obstacle}{hint}"
