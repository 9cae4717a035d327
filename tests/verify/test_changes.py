"""Shows under real transformers each change of ids that is predicted."""

from tests.helpers import facts_of
from tests.queries.change_cases import CHANGES
from tests.verify.test_harm import answers_of
from tokcensus.profiles.profile import current_profiles

CAUSES = {
    "STEPS_REBUILT": "steps",
    "MODEL_REBUILT": "model",
    "ADDED_TOKENS_CHANGE": "added tokens",
    "BOS_EOS_CHANGE": "frame",
}


def test_each_example_has_the_predicted_tokens_and_the_twin_has_no_change(tmp_path):
    examples, cases = {}, []
    for name, change in CHANGES.items():
        found = facts_of(change.faulty).id_changes
        example = examples[name] = next(one for one in found if one.cause == CAUSES[change.code])
        text = example.text
        cases += [(change.faulty, text, "input"), (change.faulty, text, "ids"), (change.twin, text, "ids")]
    old, new = (answers_of(profile, cases, tmp_path) for profile in current_profiles())
    for start, (name, example) in zip(range(0, len(cases), 3), examples.items(), strict=True):
        tokens, ids, twin_ids = zip(old[start : start + 3], new[start : start + 3], strict=True)
        assert (ids[0] != ids[1], twin_ids[0] == twin_ids[1]) == (True, True), name
        assert (f"[{tokens[0]}]", f"[{tokens[1]}]") == (example.before, example.after), name
