from tests.helpers import described
from tokcensus.demo.builders import donut


def test_token_kinds():
    kinds = {
        "<s_a>": "open_tag",
        "</s_a>": "close_tag",
        "<b>": "open_tag",
        "</b>": "close_tag",
        "</c>": "close_tag",
        "<yes/>": "self_closing_tag",
        "<s_task>": "task_prompt",
        "<hl>": "lone_marker",
        "[X]": "lone_marker",
        "aspirin": "word",
        "<extra_id_0>": "sentinel",
    }
    facts, tokens = described(donut(list(kinds)))
    found = {token.token: token.kind for token in tokens}
    assert found.items() >= (kinds | {"<s>": "core", "</s>": "core"}).items()
    assert (facts.tag_pair_count, facts.fields, facts.class_tokens) == (2, ["a", "b"], ["<yes/>"])
