"""Loads versions of one folder under real builds, in the workers of `verify`."""

import shutil
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import msgspec

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder, lay_out, load_folder_of
from tokcensus.builds.workers import WorkerPool
from tokcensus.compare.loaded import CutOffError, Description, Form, LoadedTokenizer, ask, encoding
from tokcensus.compare.texts import Text
from tokcensus.files import names
from tokcensus.files.json_text import JsonObject
from tokcensus.fix.edits import GENERIC_CLASSES, Files, pipeline_class, without_index
from tokcensus.fix.sources import Subject
from tokcensus.tasks import all_of
from tokcensus.verify.case import trouble_of

_PLAIN_TEXTS = (Text("prose", "fox"), Text("figures", "1"), Text("prose", "A"))
# The method by which a translation class puts a language code on each text.
SWITCHES_LANGUAGE = "set_src_lang_special_tokens"
_folder_numbers = count()


class Traits(msgspec.Struct):
    """What a class supplies besides its pipeline."""

    # By their keys in tokenizer_config.json.
    settings: dict[str, Any] = {}
    named: dict[str, str | None] = {}
    special: list[str] = []
    # As an added_tokens_decoder lists them.
    added: dict[str, JsonObject] = {}
    # Those of a label, if they are not those of the same text as an input.
    target_ids: list[int] | None = None
    is_python: bool = False
    own_methods: list[str] = []

    @property
    def needs_class(self) -> bool:
        """Whisper's processor and pipeline call methods that only its class has."""
        return "get_decoder_prompt_ids" in self.own_methods


class Load(NamedTuple):
    build: Build
    held: LoadedTokenizer
    place: LoadFolder
    # Why it does not work.
    trouble: str | None
    traits: Traits = Traits()

    @property
    def is_generic(self) -> bool:
        return self.held.about.loaded_class in GENERIC_CLASSES


async def in_file(load: Load) -> LoadedTokenizer:
    """Its tokenizer.json, as the `tokenizers` library reads it."""
    return await LoadedTokenizer.load(load.held.worker, load.place, "file")


class TrialLoader:
    def __init__(self, crew: WorkerPool, builds: Sequence[Build], subject: Subject) -> None:
        self.builds = builds
        self._crew, self._subject = crew, subject
        self._places: list[tuple[Form, LoadFolder]] = []

    async def load(self, files: Files, form: Form = "default") -> list[Load]:
        """One for each build. They take the place of the earlier loads of this form."""
        self.clear("default")
        where, class_name = self._subject.where, pipeline_class(files, self._subject.component)
        place = load_folder_of(str(next(_folder_numbers)), where.hub_name, where.subfolder, class_name)
        self._places.append((form, place))
        own = without_index(files)
        lay_out(self._crew.scratch(), place, own, self._subject.lookalikes, is_local=bool(where.on_disk))
        return await all_of(self._load_under(build, place, form) for build in self.builds)

    async def pipelines(self, load: Load) -> tuple[JsonObject | None, JsonObject | None]:
        """The one that it runs, and the one in its tokenizer.json, as one library spells them both."""
        return await self._saved(load.held, load.place), await self._saved(await in_file(load), load.place)

    async def processor(self, load: Load) -> str | None:
        """The class that AutoProcessor gives."""
        folder, name, subfolder, _ = load.place
        reply = await ask(load.held.worker, "processor", folder, name=name, subfolder=subfolder)
        return reply["name"] and str(reply["name"])

    def clear(self, *forms: Form) -> None:
        """Removes the folders of those loads from the disk."""
        for place in (place for form, place in self._places if form in forms):
            shutil.rmtree(self._crew.scratch() / place.folder, ignore_errors=True)

    async def _load_under(self, build: Build, place: LoadFolder, form: Form) -> Load:
        worker = self._crew.worker(build)
        try:
            held = await LoadedTokenizer.load(worker, place, form)
        except CutOffError as error:
            # Only a crash shows that it fails, and a later one takes the reference with it.
            if error.outcome != "crash" or form != "reference":
                raise
            held = LoadedTokenizer(worker, form, Description("fails", str(error)))
        if trouble := trouble_of(held.about):
            return Load(build, held, place, trouble)
        results = await held.run(list(map(encoding, _PLAIN_TEXTS)))
        if all(result.ids is None for result in results):
            return Load(
                build, held, place, f"it loads, but raises an error on every text: {results[0].error}"
            )
        return Load(build, held, place, None, msgspec.convert(await ask(worker, "traits", form), Traits))

    async def _saved(self, held: LoadedTokenizer, place: LoadFolder) -> JsonObject | None:
        path = f"{place.folder}/{held.form}-{names.TOKENIZER_JSON}"
        if not (held.loads and await held.save_pipeline(path)):
            return None
        return dict(msgspec.json.decode((self._crew.scratch() / path).read_bytes()))
