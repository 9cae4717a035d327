import pytest

from tests.helpers import facts_of
from tokcensus.demo.builders import donut, pairs


@pytest.mark.parametrize(
    ("files", "prompt", "basis"),
    [
        (donut(pairs("receipt", "total"), start="<s_receipt>"), "<s_receipt>", "start id in config.json"),
        (donut([*pairs("total"), "<s_cord>"]), "<s_cord>", "the only unpaired task tag"),
        (donut(["<s_one>", "<s_two>"]), None, "unknown"),
        (donut(pairs("total"), start="<s>"), "<s>", "start id in config.json"),
    ],
)
def test_task_prompt(files, prompt, basis):
    facts = facts_of(files)
    assert (facts.task_prompt, facts.task_prompt_basis) == (prompt, basis)
