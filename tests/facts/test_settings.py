import pytest

from tests.helpers import facts_of
from tokcensus.demo.builders import UNSET_MAX_LENGTH, t5


@pytest.mark.parametrize("length", [UNSET_MAX_LENGTH, 1e30, float("inf"), float("nan"), "512", None])
def test_an_unset_or_unusable_max_length_is_null(length):
    assert facts_of(t5(model_max_length=length)).model_max_length is None
