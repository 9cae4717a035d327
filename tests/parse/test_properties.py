import copy
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.helpers import CONFIG, all_checked, batch_of, described, facts_of
from tokcensus.demo.builders import byt5, donut, pairs, t5
from tokcensus.facts.describe import Facts, TokenSet
from tokcensus.files.names import KNOWN_FILES
from tokcensus.profiles.profile import profiles
from tokcensus.profiles.release_row import ReleaseRow
from tokcensus.store.parquet import to_frame

TEXT = st.text(st.characters(), max_size=5) | st.sampled_from(
    ["\ud800", "<extra_id_1>", "</s_a>", "T5Tokenizer"]
)
JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-5, 300)
    | st.sampled_from([10**30, -(2**63), 2**52])
    | st.floats()
    | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT | st.just("content"), inner, max_size=3),
    max_leaves=5,
)
FOLDERS = [t5(era, count=3, added=pairs("a")) for era in ("old", "mid", "new")] + [donut(pairs("a")), byt5()]
FIELDS = st.lists(st.text("abc _-合", min_size=1, max_size=4), unique=True, max_size=4)


@st.composite
def mangled_folders(draw):
    """A sound folder with a few values, at any depth, replaced by anything."""
    files = copy.deepcopy(draw(st.sampled_from(FOLDERS)))
    for _ in range(draw(st.integers(1, 4))):
        holder, key = files, draw(st.sampled_from(sorted(files)))
        while holder[key] and isinstance(holder[key], dict | list) and draw(st.integers(0, 4)):
            holder = holder[key]
            key = draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        holder[key] = draw(JSON_VALUES)
    return {
        name: value if isinstance(value, bytes) else json.dumps(value).encode()
        for name, value in files.items()
    }


@settings(max_examples=400)
@given(mangled_folders())
def test_wrong_values_never_crash_the_parser_or_the_store(files):
    batch = batch_of(files)
    assert to_frame(Facts, batch.facts).height == 1
    assert to_frame(ReleaseRow, batch.release_rows).height == len(profiles())
    tokens = to_frame(TokenSet, list(batch.token_sets.values()))["tokens"][0]
    assert len(tokens) == batch.facts[0].tokens.added_token_count


@settings(max_examples=4, suppress_health_check=list(HealthCheck))
@given(st.lists(mangled_folders(), min_size=12, max_size=12))
def test_every_finding_on_wrong_values_has_a_message_and_evidence(folders):
    for result in all_checked(folders):
        assert all(finding["message"] and finding["evidence"] for finding in result["findings"])


@given(st.sampled_from(sorted(KNOWN_FILES)), st.binary(max_size=60), st.sampled_from(["exact", "repaired"]))
def test_any_bytes_give_facts(name, data, reading):
    assert name in facts_of({CONFIG: {}, name: data}, reading).files


def shuffled(value, chance):
    if isinstance(value, dict):
        return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}
    return [shuffled(item, chance) for item in value] if isinstance(value, list) else value


@given(st.sampled_from(FOLDERS), st.randoms(use_true_random=True), st.sampled_from([None, 1, "\t"]))
def test_key_order_and_whitespace_change_nothing(files, chance, indent):
    rewritten = {
        name: value
        if isinstance(value, bytes)
        else json.dumps(shuffled(value, chance), indent=indent).encode()
        for name, value in files.items()
    }
    own_ids = {"input_id": "", "token_set_id": ""}
    assert vars(facts_of(rewritten)) | own_ids == vars(facts_of(files)) | own_ids


@pytest.mark.slow
@given(st.integers(0, 120), FIELDS)
def test_the_save_era_changes_no_fact_about_the_tokens(count, fields):
    saves = [("old", True), ("old", False), ("mid", True), ("mid", False), ("new", False)]
    outcomes = set()
    for era, slow in saves:
        facts, tokens = described(t5(era, count=count, slow=slow, added=pairs(*fields)))
        ids = tuple((token.token, token.token_id, token.kind) for token in tokens)
        outcomes.add(
            (facts.sentinel_count, facts.sentinel_order, facts.sentinel_0_id, facts.tag_pair_count, ids)
        )
    assert len(outcomes) == 1
    assert (facts.sentinel_count, facts.tag_pair_count) == (count, len(fields))
