from tokcensus.comparison.prose import LANGUAGES, Encoded, served_languages
from tokcensus.comparison.results import METHOD_VERSION
from tokcensus.comparison.texts import BUILT_IN_TEXTS, CHATS, PAIRS
from tokcensus.files.records import digest


def test_other_texts_come_with_a_new_version_of_the_method():
    assert (METHOD_VERSION, digest([BUILT_IN_TEXTS, PAIRS, CHATS])) == (2, "0a006d1d8af696cebfa1cdbb")


def served(characters_a_token, decode=str):
    """`characters_a_token` is by language, and 0.4 for any other."""
    texts = {name: "".join(language.sentences) for name, language in LANGUAGES.items()}
    encoded = {
        name: Encoded(round(len(text) / characters_a_token.get(name, 0.4)), decode(text))
        for name, text in texts.items()
    }
    return served_languages(encoded)


def test_a_language_is_served_if_it_gets_long_tokens_and_keeps_its_letters():
    assert served({"English": 4, "Russian": 3, "German": 2}) == {"English", "Russian"}
    assert served({"English": 4, "Russian": 9}, lambda text: text.encode("ascii", "ignore").decode()) == {
        "English"
    }


def test_a_tokenizer_of_bytes_serves_every_language():
    assert served({"English": 1}) == LANGUAGES.keys()
    assert len(LANGUAGES) > 15
