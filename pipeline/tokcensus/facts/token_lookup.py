"""Converts between the tokens and ids of a predicted load, whose base vocabulary may not have been read."""

import re
from functools import cached_property

from tokcensus.parse.values import is_markup
from tokcensus.profiles.predicted_loads import PredictedLoads

# As in en_XX, eng_Latn and __en__. Translation models start their output with one.
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}_[A-Z][A-Za-z]{1,3}|__[a-z_]+__")


class TokenLookup:
    def __init__(self, predicted: PredictedLoads) -> None:
        parsed = predicted.parsed
        self._base, self._added = predicted.layout.base, predicted.layout.added
        in_files = {
            key: token.content for key, token in (parsed.config.named | parsed.legacy_map.named).items()
        }
        defaults = predicted.loader.traits.default_tokens
        # By keys such as `eos_token`. A key that is saved as null turns the class's default off.
        self.named = {key: defaults[key] for key in defaults.keys() - parsed.config.values.keys()} | in_files

    @property
    def has_vocabulary(self) -> bool:
        """If not, None from a lookup means only that the answer is not known."""
        return self._base is not None

    def id_of(self, token: str) -> int | None:
        return self._added.get(token, self._base.ids.get(token) if self._base else None)

    def token_at(self, token_id: int) -> str | None:
        if token_id in self._added_by_id or self._base is None:
            return self._added_by_id.get(token_id)
        pieces, table = self._base.pieces, self._base.table
        if 0 <= token_id < len(pieces) and (table is None or table[pieces[token_id]] == token_id):
            return pieces[token_id]
        return next((piece for piece, found in (table or {}).items() if found == token_id), None)

    def is_text(self, token_id: int) -> bool | None:
        """Whether the id belongs to an ordinary piece, which decoding keeps."""
        token = self.token_at(token_id)
        if token is None:
            return False if self.has_vocabulary or token_id < 0 else None
        is_special = token in self._added or token in self.named.values()
        return not (is_special or is_markup(token) or _LANGUAGE_CODE.fullmatch(token))

    @cached_property
    def _added_by_id(self) -> dict[int | None, str]:
        return {token_id: token for token, token_id in self._added.items()}
