"""Loads versions of one folder under real builds."""

import shutil
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from tokcensus.builds.environments import Build
from tokcensus.builds.load_folder import LoadFolder, lay_out, load_folder_of
from tokcensus.builds.workers import WorkerPool
from tokcensus.comparison.files import holds_own_vocabulary
from tokcensus.comparison.folder_loads import FolderLoads
from tokcensus.comparison.loaded import CutOffError, Description, Form, LoadedTokenizer, ask
from tokcensus.comparison.plan import LoadPlan
from tokcensus.comparison.results import FolderResult
from tokcensus.comparison.traits import Traits, traits_of
from tokcensus.files import names
from tokcensus.files.json_text import JsonObject
from tokcensus.fix.edits import GENERIC_CLASSES, INDEX_ABOVE, Files, pipeline_class, without_index
from tokcensus.fix.sources import SourceFolder
from tokcensus.tasks import all_of


class Load(NamedTuple):
    build: Build
    tokenizer: LoadedTokenizer
    place: LoadFolder
    # Why it does not work.
    error: str | None
    traits: Traits = Traits()

    @property
    def class_name(self) -> str:
        return (self.tokenizer.about.loaded_class or "").removesuffix("Fast")

    @property
    def is_generic(self) -> bool:
        return self.tokenizer.about.loaded_class in GENERIC_CLASSES


class _Version(NamedTuple):
    files: Files
    form: Form
    place: LoadFolder
    # As `lay_out` gives them.
    withheld_paths: list[str]
    loads: dict[Build, Load]


class TrialLoader:
    """A worker holds three versions of the folder: the `reference`, the `default` on trial, and a `spare`."""

    def __init__(self, pool: WorkerPool, lane: int, builds: Sequence[Build], source: SourceFolder) -> None:
        self._worker, self._scratch = partial(pool.worker, lane=lane), pool.scratch(lane)
        self.builds, self._source = builds, source
        self._versions: dict[Form, _Version] = {}
        self._folders: list[Path] = []
        self._file: tuple[Load, LoadedTokenizer] | None = None

    async def load(self, files: Files, builds: Sequence[Build] = (), form: Form = "default") -> list[Load]:
        """Under these builds, or all. Other files take the place of the earlier ones of this form."""
        version, builds = self._version(files, form), builds or self.builds
        for load in await all_of(self._load(version, b) for b in builds if b not in version.loads):
            version.loads[load.build] = load
        return [version.loads[build] for build in builds]

    async def observe(self, files: Files, pair: Sequence[Build]) -> FolderResult:
        """What the loads of `check` would give for these files."""
        loaded = {load.build.id: load.tokenizer for load in await self.load(files, pair)}
        version = self._version(files, "default")

        async def laid_out() -> tuple[Files, list[str]]:
            return without_index(files), version.withheld_paths

        loads = FolderLoads(LoadPlan(pair), version.place, self._worker, laid_out, loaded)
        observations = await loads.observe({build.id: build for build in pair})
        return FolderResult(observations, [await loads.compare(observations[0], observations[-1], pair[-1])])

    async def tokenizer_json(self, load: Load) -> LoadedTokenizer:
        """The load's tokenizer.json, as the `tokenizers` library reads it."""
        if self._file is None or self._file[0] is not load:
            self._file = load, await LoadedTokenizer.load(load.tokenizer.worker, load.place, "file")
        return self._file[1]

    async def pipeline(self, tokenizer: LoadedTokenizer, place: LoadFolder) -> JsonObject | None:
        """As its library would save it in tokenizer.json. None for a class that is written in Python."""
        path = f"{place.folder}/{tokenizer.form}-{names.TOKENIZER_JSON}"
        if not (tokenizer.loads and await tokenizer.save_pipeline(path)):
            return None
        return dict(msgspec.json.decode((self._scratch / path).read_bytes()))

    async def saved(self, load: Load, files: Files) -> Files | str:
        """What `save_pretrained` writes, beside the model's own files among `files`; or else its error."""
        self._folders.append(out := Path(tempfile.mkdtemp(dir=self._scratch)))
        tokenizer = load.tokenizer
        reply = await ask(tokenizer.worker, "save", tokenizer.form, folder=load.place.folder, out=out.name)
        written = {p.relative_to(out).as_posix(): p.read_bytes() for p in out.rglob("*") if p.is_file()}
        shutil.rmtree(out, ignore_errors=True)
        of_model = {name: files[name] for name in (names.MODEL_CONFIG, INDEX_ABOVE) if name in files}
        return str(reply["error"]) if "error" in reply else of_model | written

    async def with_arguments(self, load: Load, **arguments: object) -> LoadedTokenizer:
        """Loads the same files again, with arguments to `from_pretrained`. It takes the spare's place."""
        self._versions.pop("spare", None)
        return await LoadedTokenizer.load(load.tokenizer.worker, load.place, "spare", **arguments)

    def delete_folders(self) -> None:
        for folder in self._folders:
            shutil.rmtree(folder, ignore_errors=True)

    def _version(self, files: Files, form: Form) -> _Version:
        for known in (self._versions.get("reference"), self._versions.get(form)):
            if known and known.files == files:
                return known
        scratch, source, where = self._scratch, self._source, self._source.where
        if form != "reference" and form in self._versions:  # a search may try dozens
            shutil.rmtree(scratch / self._versions[form].place.folder, ignore_errors=True)
        self._folders.append(folder := Path(tempfile.mkdtemp(dir=scratch)))
        class_name = pipeline_class(files, source.component)
        place = load_folder_of(folder.name, where.hub_name, where.subfolder, class_name)
        paths = lay_out(scratch, place, without_index(files), source.lookalikes, is_local=bool(where.on_disk))
        self._versions[form] = _Version(files, form, place, paths, {})
        return self._versions[form]

    async def _load(self, version: _Version, build: Build) -> Load:
        worker, (files, form, place, *_) = self._worker(build), version
        try:
            tokenizer = await LoadedTokenizer.load(worker, place, form)
        except CutOffError as cut_off:
            # A timeout does not show that the load fails, and a crash in a trial loses the reference too.
            if cut_off.outcome != "crash" or form != "reference":
                raise
            tokenizer = LoadedTokenizer(worker, form, Description("crash", str(cut_off)))
        error = tokenizer.about.why_not_working
        if tokenizer.loads and (not error or holds_own_vocabulary(files, await tokenizer.vocabulary())):
            error = await tokenizer.why_no_text_encodes()
        traits = Traits() if error else await traits_of(tokenizer)
        return Load(build, tokenizer, place, error, traits)


async def processor_class(load: Load) -> str | None:
    """The class that AutoProcessor gives."""
    folder, name, subfolder, _ = load.place
    reply = await ask(load.tokenizer.worker, "processor", folder, name=name, subfolder=subfolder)
    return reply["name"] and str(reply["name"])
