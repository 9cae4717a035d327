"""Records the profile of a release: which class it picks, and what each class does."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path

from tokcensus.builds.environments import Build
from tokcensus.builds.workers import Limits, Worker
from tokcensus.demo.builders import Files
from tokcensus.errors import TokcensusError
from tokcensus.files import names
from tokcensus.profiles.profile import ModelType, Profile, TokenizerClass, profiles
from tokcensus.profiles.recorder.prober import PickedClass, Prober
from tokcensus.profiles.recorder.probes import MODEL_PARTS, tokenizer_json, with_settings
from tokcensus.profiles.recorder.record_class import ClassRecorder

_GENERIC = "PreTrainedTokenizerFast"
# Stands for any class that a file may name. Every release has it, and it is the encoder's in MODEL_PARTS.
_NAMED = "CanineTokenizer"


def record_profile(build: Build, is_wanted: Callable[[str], bool] = lambda _: True) -> Profile:
    """`is_wanted` narrows the class names and model types, for a quick comparison with a recorded profile."""

    async def run(scratch: Path) -> Profile:
        worker = Worker(build, scratch, Limits())
        try:
            return await _record(Prober(worker, scratch), build.label, is_wanted)
        finally:
            await worker.stop()

    with tempfile.TemporaryDirectory(prefix="tokcensus-") as scratch:
        return asyncio.run(run(Path(scratch)))


async def _record(prober: Prober, version: str, is_wanted: Callable[[str], bool]) -> Profile:
    registry = await prober.registry()
    classes: dict[str, TokenizerClass] = {}

    async def picked(files: Files) -> PickedClass:
        choice = await prober.choice(files)
        if choice.name and choice.name not in classes:
            classes[choice.name] = await ClassRecorder(prober, files, choice).record()
        return choice

    generic = (await picked(_declaring(_GENERIC))).name
    if generic is None:
        raise TokcensusError(f"transformers {version} cannot be profiled: it does not know {_GENERIC}")
    fallback = (await prober.choice(_declaring("NoSuchTokenizer"))).name
    class_names: dict[str, str] = {}
    # A release may still answer to the name of a class that it has dropped and no longer lists.
    known_names = {*registry.class_names, *(name for other in profiles() for name in other.class_names)}
    for declared in filter(is_wanted, sorted(known_names)):
        choice = await picked(_declaring(declared))
        if choice.package:
            classes[declared] = TokenizerClass(package=choice.package, is_probed=False)
        is_known = choice.name != fallback or declared in registry.class_names
        if choice.package or (choice.name and is_known):
            class_names[declared] = choice.name or declared
    listing = with_settings(tokenizer_json("BPE") | _declaring(_GENERIC), extra_special_tokens=["<listed>"])
    return Profile(
        version=version,
        generic_class=generic,
        fallback_class=fallback,
        reads_new_list="<listed>" in (await prober.load(listing)).added,
        method_names=tuple(registry.method_names),
        generic_names=tuple(registry.generic_names),
        no_model_type=await _model_type(prober, picked, {}),
        unknown_model_type=await _model_type(prober, picked, {"model_type": "no-such-type"}),
        model_types={
            name: await _model_type(prober, picked, {"model_type": name})
            for name in filter(is_wanted, registry.model_types)
        },
        class_names=class_names,
        classes=classes,
    )


def _declaring(name: str) -> Files:
    return with_settings({}, tokenizer_class=name)


async def _model_type(
    prober: Prober, picked: Callable[[Files], Awaitable[PickedClass]], config: Files
) -> ModelType:
    is_composite = not await prober.reads_config(config) and await prober.reads_config(config | MODEL_PARTS)
    if is_composite:
        config = config | MODEL_PARTS
    own = await picked({names.MODEL_CONFIG: config})
    if own.package:
        return ModelType(package=own.package)
    beside_name = await prober.choice({names.MODEL_CONFIG: config} | _declaring(_NAMED))
    named_inside = await prober.choice({names.MODEL_CONFIG: config | {"tokenizer_class": _NAMED}})
    follows_encoder = is_composite and own.name == _NAMED
    return ModelType(
        own_class=None if follows_encoder else own.name,
        forced_class=None if beside_name.name == _NAMED else beside_name.name,
        follows_encoder=follows_encoder,
        heeds_model_config=named_inside.name is not None,
    )
