"""What `verify` gives each tokenizer to do: texts, pairs and chats."""

from collections.abc import Iterable

from tokcensus.compare.texts import FIXED_TEXTS, OWN_TOKENS, Text, own_token_texts, sample_tokens
from tokcensus.parse.folder import ParsedFolder

USER_TEXTS = "your texts"
# A pre-tokenizer splits where one sort of character meets another, so each sort is put beside every other.
_SORTS = ("ab", "C", "12", ".", "(", "'s", " ", "   ", "\t", "\n", "é", "語")
BUILT_IN_TEXTS = (
    Text("prose", "fox"),  # the plainest example of a change that affects every text
    *FIXED_TEXTS,
    *(Text("neighbours", "x".join(left + right for right in _SORTS)) for left in _SORTS),
    # Queries on `verified.encodings` may name these six.
    Text("prose", "The quick brown fox jumps over 13 lazy dogs."),
    Text("spaces", "  two  spaces,\ta tab and\na new line "),
    Text("accents", "Café naïve Straße ﬁn Ａ①"),
    Text("scripts", "東京 สวัสดี Привет مرحبا 🙂"),
    Text("markup", "Fill <extra_id_0> in<extra_id_1>, then stop.</s>"),
    Text("markup", "<s_total>12.50</s_total><sep/>"),
)
PAIRS = (("a fox", "the dog"), ("Where is the fox?", "The fox is in London."))
NAMED_TOKENS = tuple(f"{name}_token" for name in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
# Some templates refuse a system message, so one chat has none.
CHATS = (
    (("user", "Hello"),),
    (("user", "What is 2 + 2?"), ("assistant", "It is 4."), ("user", " Thanks!\n")),
    (("system", "Be brief."), ("user", "Hello")),
)


def method_id() -> str:
    return "1"


def own_tokens(parsed: ParsedFolder) -> list[str]:
    """All that the files add or name. They come from the files, since a build may drop one."""
    written = (token for token, _ in parsed.written.values())
    return sorted({token.content for token in (*written, *parsed.named, *parsed.listed)})


def texts_for(parsed: ParsedFolder, user_texts: Iterable[str]) -> list[Text]:
    written = [token for token, _ in parsed.written.values()]
    named = sorted(token.content for token in parsed.named)
    sample = dict.fromkeys([*sample_tokens([*written, *parsed.listed]), *named[: len(NAMED_TOKENS)]])
    return [*BUILT_IN_TEXTS, *token_texts(sample), *(Text(USER_TEXTS, text) for text in user_texts)]


def token_texts(tokens: Iterable[str]) -> list[Text]:
    return [text for token in tokens for text in (Text(OWN_TOKENS, token), *own_token_texts([token]))]
