"""What each tokenizer is given to do: texts, pairs and chats. A change here needs a new `METHOD_VERSION`."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tokcensus.comparison.prose import ENGLISH, LANGUAGES
from tokcensus.facts.token_kinds import CORE_TOKENS
from tokcensus.files import names
from tokcensus.parse.folder import ParsedFolder
from tokcensus.parse.values import SENTINEL, Token

USER_TEXTS = "your texts"
# Texts around the added tokens that a model's inputs are full of: sentinels, tags, markers and added words.
MARKERS = "markers"
# Texts around its other added tokens.
OWN_TOKENS = "own tokens"
# These are ordinary text for any tokenizer. Prose in another language is so if the vocabulary serves it.
ORDINARY_KINDS = ("prose", "figures", USER_TEXTS)
PROSE_KINDS = {name: "prose" if name == ENGLISH else f"{name} prose" for name in LANGUAGES}

_MOST_OWN_TOKENS = 12
_LONGEST_OWN_TOKEN = 100
# Tokens that only hold a place, which no input has.
_PLACEHOLDER = re.compile(r"(?<![a-z])(unused|reserved)[a-z_]*\d|>notused$|^<(unk|mask)_\d+>$", re.IGNORECASE)


class Text(NamedTuple):
    kind: str
    text: str


class TextSet(NamedTuple):
    # With some around the folder's own added tokens.
    built_in: Sequence[Text]
    # Without repeats. There may be a great many, so they are compared by their hashes first.
    user: Sequence[str] = ()

    @property
    def size(self) -> int:
        return len(self.built_in) + len(self.user)


_BY_KIND = {
    "prose": ("fox", "the red fox", "The quick brown fox jumps over 13 lazy dogs."),
    "figures": (
        "fox 12",
        "It cost 1234567 dollars in 2024.",
        "Sales rose by 3.5 percent to 48,000 units.",
    ),
    "long numbers": ("3.14159265358979", "100000000000000000001", "In 1999, 2000, and 2001: -0.5e10, 7%"),
    "case": ("HELLO World", "iPhone McDonald NASA"),
    "punctuation": (
        "A test . Don't stop , he 's here !",
        "(well-known) “quotes” — and… more?!",
        "a_b@c.org/d#e",
    ),
    "empty": ("", " "),
    "leading space": (" a fox", "   a fox"),
    "trailing space": ("a fox ", "a fox   "),
    "spaces": ("a  red   fox", "a\tfox", "a\u00a0red\u3000fox", "  two  spaces,\ta tab and\na new line "),
    "line ends": ("a\nfox", "a fox\n", "a\r\nred\n\nfox"),
    "code": (
        "def f(x):\n    return x[0] + 1\n",
        "if (n > 0) {\n    // next\n    ++n;\n  }",
        '{"a": [1, 2], "b": null}',
        "<p>a &amp; b</p> \\n ~^`|",
    ),
    "accents": ("Café naïve Straße søt", "cafe\u0301", "ﬁn Ａ① ½ x²", "Café naïve Straße ﬁn Ａ①"),
    "scripts": (
        *("Привет, мир", "Γειά σου", "مرحبا بالعالم", "שלום עולם", "नमस्ते दुनिया"),
        *("สวัสดีชาวโลก", "你好，世界", "東京へようこそ", "안녕하세요", "Xin chào thế giới"),
        "東京 สวัสดี Привет مرحبا 🙂",
    ),
    "rare characters": ("a 🙂 fox 👩‍💻", "a\u200bfox\ufeff", "a \U00013000 \x07 fox", "a▁fox"),
    "markup": ("Fill <extra_id_0> in<extra_id_1>, then stop.</s>", "<s_total>12.50</s_total><sep/>"),
}
# A pre-tokenizer splits where one sort of character meets another, so each sort is put beside every other.
_SORTS = ("ab", "C", "12", ".", "(", "'s", " ", "   ", "\t", "\n", "é", "語")
BUILT_IN_TEXTS = (
    *(Text(PROSE_KINDS[name], text) for name, language in LANGUAGES.items() for text in language.sentences),
    *(Text(kind, text) for kind, texts in _BY_KIND.items() for text in texts),
    *(Text("neighbours", "x".join(left + right for right in _SORTS)) for left in _SORTS),
)
PAIRS = (("a fox", "the dog"), ("Where is the fox?", "The fox is in London."))
NAMED_TOKENS = tuple(f"{name}_token" for name in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
# Some templates refuse a system message, so one chat has none.
CHATS = (
    (("user", "Hello"),),
    (("user", "What is 2 + 2?"), ("assistant", "It is 4."), ("user", " Thanks!\n")),
    (("system", "Be brief."), ("user", "Hello")),
)


def texts_for(parsed: ParsedFolder, user_texts: Sequence[str]) -> TextSet:
    added = [*(token for token, _ in parsed.written.values()), *parsed.listed]
    named = {key: token.content for key, token in (parsed.config.named | parsed.legacy_map.named).items()}
    markers = _one_of_each_sort(t for t in added if is_marker(t.content) and t.content not in named.values())
    if parsed.config.chat_template_id or names.CHAT_TEMPLATE in parsed.present:
        markers += (named[key] for key in ("bos_token", "eos_token") if key in named)
    others = [*_one_of_each_sort(added), *sorted(named.values())[: len(NAMED_TOKENS)]]
    kinds = dict.fromkeys(others, OWN_TOKENS) | dict.fromkeys(markers, MARKERS)
    around = (text for token, kind in kinds.items() for text in texts_around(token, kind))
    return TextSet([*BUILT_IN_TEXTS, *around], user_texts)


def is_marker(token: str) -> bool:
    return bool(token.strip()) and token not in CORE_TOKENS and not _PLACEHOLDER.search(token)


def texts_around(token: str, kind: str) -> list[Text]:
    """The token alone, between spaces, between letters, and at the start."""
    return [Text(kind, frame.format(token)) for frame in ("{}", "The {} walks", "a{}b", "{} a")]


def _one_of_each_sort(tokens: Iterable[Token]) -> list[str]:
    """Picks one token for each combination of flags and shape, since those are matched alike."""
    by_sort: dict[object, str] = {}
    for token in tokens:
        content = token.content
        shape = bool(SENTINEL.fullmatch(content)), content[0].isalnum(), content[-1] == ">", " " in content
        if len(content) <= _LONGEST_OWN_TOKEN:
            by_sort.setdefault((shape, token._replace(content="", id=None)), content)
    return list(dict.fromkeys(by_sort.values()))[:_MOST_OWN_TOKENS]
