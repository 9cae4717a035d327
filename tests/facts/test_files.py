from tests.helpers import CONFIG, JSON, MAP, facts_of
from tokcensus.demo.builders import t5


def test_too_many_tokens_are_refused(monkeypatch):
    assert "over the limit" in facts_of(t5(extra_ids=10**12)).damage[0].cause
    monkeypatch.setattr("tokcensus.parse.values.MAX_ADDED_TOKENS", 50)
    assert {damage.file for damage in facts_of(t5()).damage if damage.is_over_limit} == {CONFIG, MAP, JSON}
