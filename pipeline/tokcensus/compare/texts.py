"""The texts on which two tokenizers are compared, by `verify` and by the prediction alike."""

from collections.abc import Iterable
from typing import NamedTuple

from tokcensus.parse.values import SENTINEL, Token

# A change on these kinds is one on `ordinary text`; on any other kind it is one on `edge cases`.
ORDINARY_KINDS = ("prose", "figures")
OWN_TOKENS = "own tokens"
_MOST_OWN_TOKENS = 12
_LONGEST_OWN_TOKEN = 100


class Text(NamedTuple):
    kind: str
    text: str


_BY_KIND = {
    "prose": (
        "the red fox",
        "The quick brown fox jumps over the lazy dog.",
        "She said that it wasn't late, and we didn't argue.",
        "Is this the way to London? Yes, turn left.",
    ),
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
    "spaces": ("a  red   fox", "a\tfox", "a\u00a0red\u3000fox"),
    "line ends": ("a\nfox", "a fox\n", "a\r\nred\n\nfox"),
    "code": (
        "def f(x):\n    return x[0] + 1\n",
        "if (n > 0) {\n    // next\n    ++n;\n  }",
        '{"a": [1, 2], "b": null}',
        "<p>a &amp; b</p> \\n ~^`|",
    ),
    "accents": ("Café naïve Straße søt", "cafe\u0301", "ﬁn Ａ① ½ x²"),
    "scripts": (
        *("Привет, мир", "Γειά σου", "مرحبا بالعالم", "שלום עולם", "नमस्ते दुनिया"),
        *("สวัสดีชาวโลก", "你好，世界", "東京へようこそ", "안녕하세요", "Xin chào thế giới"),
    ),
    "rare characters": ("a 🙂 fox 👩‍💻", "a\u200bfox\ufeff", "a \U00013000 \x07 fox", "a▁fox"),
}
FIXED_TEXTS = tuple(Text(kind, text) for kind, texts in _BY_KIND.items() for text in texts)


def sample_tokens(tokens: Iterable[Token]) -> list[str]:
    """The first of each sort of token, since tokens with the same flags and shape are matched alike."""
    by_sort: dict[object, str] = {}
    for token in tokens:
        content = token.content
        shape = bool(SENTINEL.fullmatch(content)), content[0].isalnum(), content[-1] == ">", " " in content
        if len(content) <= _LONGEST_OWN_TOKEN:
            by_sort.setdefault((shape, token._replace(content="", id=None)), content)
    return list(dict.fromkeys(by_sort.values()))[:_MOST_OWN_TOKENS]


def own_token_texts(tokens: Iterable[str]) -> list[Text]:
    """Each token between spaces, between letters, and at the start."""
    frames = ("The {} walks", "a{}b", "{} a")
    return [Text(OWN_TOKENS, frame.format(token)) for token in tokens for frame in frames]
