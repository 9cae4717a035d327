"""Ordinary sentences in many languages, and the test of whether a vocabulary serves one of them."""

import unicodedata
from collections import Counter
from typing import Literal, NamedTuple


class Language(NamedTuple):
    sentences: tuple[str, ...]
    # A vocabulary that was trained on the language gives at least so many characters a token.
    characters_a_token: float = 3


_OTHER_ALPHABET, _SYLLABLES = 2, 0.95
# Accents and a rare letter may be lost, even by a vocabulary for the language.
_LEAST_LETTERS_KEPT = 0.9

ENGLISH = "English"
LANGUAGES = {
    ENGLISH: Language(
        (
            "The quick brown fox jumps over the lazy dog.",
            "She said that it wasn't late, and we didn't argue.",
            "Is this the way to London? Yes, turn left.",
        )
    ),
    "German": Language(
        ("Wir fahren morgen früh in die Stadt.", "Die Kinder spielen nach der Schule im großen Garten.")
    ),
    "French": Language(
        ("Nous avons passé la journée à la mer.", "Il n'a pas encore répondu à la lettre de son père.")
    ),
    "Spanish": Language(
        (
            "Mañana vamos a comer en casa de mi madre.",
            "El niño también quiere leer la última página del libro.",
        )
    ),
    "Portuguese": Language(
        ("Ela não pode trabalhar amanhã de manhã.", "As crianças estão a brincar perto da estação.")
    ),
    "Italian": Language(
        ("Domani andiamo in città con gli amici.", "Non è ancora arrivato perché il treno era in ritardo.")
    ),
    "Polish": Language(
        ("Jutro rano pójdziemy razem do szkoły.", "Moja siostra bardzo lubi czytać książki o historii.")
    ),
    "Turkish": Language(
        ("Yarın sabah birlikte okula gideceğiz.", "Bugün hava çok güzel olduğu için çocuklar dışarıda.")
    ),
    "Indonesian": Language(
        ("Kami akan pergi ke pasar besok pagi.", "Anak itu sedang membaca buku di rumah neneknya.")
    ),
    "Vietnamese": Language(
        ("Hôm nay trời đẹp nên chúng tôi đi học sớm.", "Gia đình tôi sống ở một thành phố nhỏ.")
    ),
    "Russian": Language(
        ("Завтра утром мы поедем в город.", "Дети ещё играют во дворе, потому что сегодня тепло."),
        _OTHER_ALPHABET,
    ),
    "Greek": Language(
        ("Αύριο το πρωί θα πάμε στην πόλη.", "Τα παιδιά διαβάζουν ένα βιβλίο στο σπίτι."), _OTHER_ALPHABET
    ),
    "Arabic": Language(
        ("ذهب الولد إلى المدرسة في الصباح.", "نحن نعمل في هذه المدينة منذ وقت طويل."), _OTHER_ALPHABET
    ),
    "Persian": Language(
        ("ما فردا صبح به شهر می‌رویم.", "این کتاب را دیروز از دوست خود گرفتم."), _OTHER_ALPHABET
    ),
    "Hebrew": Language(("מחר בבוקר ניסע אל העיר.", "הילדים קוראים ספר חדש בבית."), _OTHER_ALPHABET),
    "Hindi": Language(("हम कल सुबह शहर जा रहे हैं।", "बच्चे स्कूल के बाद घर में किताब पढ़ते हैं।"), _OTHER_ALPHABET),
    "Bengali": Language(("আমরা কাল সকালে শহরে যাব।", "ছেলেটি বাড়িতে বসে একটি নতুন বই পড়ছে।"), _OTHER_ALPHABET),
    "Thai": Language(("พรุ่งนี้เราจะไปโรงเรียนด้วยกัน", "วันนี้อากาศดีมาก เด็กจึงออกไปเล่นข้างนอก"), _OTHER_ALPHABET),
    "Chinese": Language(("我们明天早上一起去学校。", "今天天气很好，孩子们都在外面玩。"), _SYLLABLES),
    "Japanese": Language(
        ("明日の朝、友達と学校へ行きます。", "今日は天気がいいので、子どもたちは外で遊んでいます。"),
        _SYLLABLES,
    ),
    "Korean": Language(
        ("우리는 내일 아침에 학교에 갑니다.", "오늘은 날씨가 좋아서 아이들이 밖에서 놀고 있다."), _SYLLABLES
    ),
}


class Encoded(NamedTuple):
    """All the sentences of a language under one tokenizer, without its special tokens."""

    token_count: int
    decoded: str


def served_languages(encoded: dict[str, Encoded]) -> set[str]:
    """Those that the tokenizer can spell, in tokens that are about as long as words or their parts.

    A tokenizer of bytes or characters, which has no long tokens for English either, serves each language of
    which it loses no letter.
    """
    kept = {name: _share_kept(name, result.decoded, "NFKD") for name, result in encoded.items()}
    spelled = {name for name in encoded if kept[name] >= _LEAST_LETTERS_KEPT}
    compact = {name for name in spelled if _length(name) >= _least_length(name, encoded[name].token_count)}
    if compact or (ENGLISH in spelled and _length(ENGLISH) >= 2 * encoded[ENGLISH].token_count):
        return compact
    return {name for name in spelled if _share_kept(name, encoded[name].decoded, "NFC") == 1}


def _length(language: str) -> int:
    return sum(map(len, LANGUAGES[language].sentences))


def _least_length(language: str, token_count: int) -> float:
    return LANGUAGES[language].characters_a_token * token_count


def _share_kept(language: str, decoded: str, form: Literal["NFC", "NFKD"]) -> float:
    """The share of a language's letters that survive. With NFKD, one may lose its accent."""
    written, read = (
        Counter(filter(str.isalpha, unicodedata.normalize(form, text.casefold())))
        for text in ("".join(LANGUAGES[language].sentences), decoded)
    )
    return (written & read).total() / written.total()
