import pytest

from tests.helpers import CONFIG, MODEL, facts_of, unset, without
from tokcensus.demo.builders import donut


@pytest.mark.parametrize(
    ("files", "family"),
    [
        (donut(), "donut"),
        (without(unset(donut(), "processor_class"), MODEL), "donut"),
        ({CONFIG: {"tokenizer_class": "NougatTokenizer"}, MODEL: donut()[MODEL]}, "other"),
        (
            {
                CONFIG: {"tokenizer_class": "RobertaTokenizer"},
                MODEL: {"model_type": "vision-encoder-decoder"},
            },
            "other",
        ),
        ({CONFIG: {"tokenizer_class": "GemmaTokenizer"}, MODEL: {"model_type": "t5gemma"}}, "other"),
        ({CONFIG: {"extra_ids": 0}}, "t5"),
        ({CONFIG: {}, "text_encoder/config.json": {"model_type": "umt5"}}, "t5"),
    ],
)
def test_family(files, family):
    assert facts_of(files).family == family
