"""What a loaded tokenizer's class supplies besides its pipeline."""

from typing import Any

import msgspec

from tokcensus.comparison.loaded import LoadedTokenizer, ask
from tokcensus.files.json_text import JsonObject


class Traits(msgspec.Struct):
    # By their keys in tokenizer_config.json.
    settings: dict[str, Any] = {}
    named: dict[str, str | None] = {}
    # The class's own arguments that are true or false, such as `legacy`.
    switches: list[str] = []
    special: list[str] = []
    # As an added_tokens_decoder lists them.
    added: dict[str, JsonObject] = {}
    # The ids of a label, if they are not those of the same text as an input.
    target_ids: list[int] | None = None
    # Whisper's language and task, with which its decoder starts.
    prompt_ids: list[int | None] | None = None
    # The tokens that it puts around an empty text.
    frame: list[str] = []
    # Like BERT, it frames a pair of texts and gives the second another token type.
    has_pair_types: bool = False
    is_python: bool = False
    own_methods: list[str] = []
    # Their texts, by name. One that has none is "default".
    chat_templates: dict[str, str] = {}

    @property
    def needs_class(self) -> bool:
        """Whisper's processor and pipeline call methods that only its class has."""
        return "get_decoder_prompt_ids" in self.own_methods

    @property
    def switches_language(self) -> bool:
        """A translation class puts a language code on each text."""
        return "set_src_lang_special_tokens" in self.own_methods


async def traits_of(loaded: LoadedTokenizer) -> Traits:
    return msgspec.convert(await ask(loaded.worker, "traits", loaded.form), Traits)
