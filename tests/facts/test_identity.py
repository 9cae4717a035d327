from tests.helpers import MODEL, edited, facts_of
from tests.queries.rule_cases import small
from tokcensus.demo.builders import t5, words


def test_saved_paths_and_model_size_make_no_new_variant_but_the_model_type_does():
    stock = facts_of(t5())
    assert (
        facts_of(edited(t5(name_or_path="/somewhere"), MODEL, vocab_size=999)).variant_id == stock.variant_id
    )
    other_type = facts_of(t5(model_type="umt5"))
    assert other_type.tokenizer_id == stock.tokenizer_id
    assert other_type.variant_id != stock.variant_id


def test_one_vocabulary_has_one_id_in_every_format():
    ids = {facts_of(files).vocabulary_id for files in (t5("old", slow=True), t5("new", added=["<x>"]))}
    assert len(ids) == 1
    assert facts_of(t5(vocabulary=words(60, "other"))).vocabulary_id not in ids | {None}


def test_a_value_that_no_tokenizer_reads_does_not_tell_two_model_configs_apart():
    one, other = (facts_of(edited(small(), MODEL, d_ff=value)) for value in (1024, 2048.0))
    assert (one.input_id, one.variant_id) == (other.input_id, other.variant_id)


def test_a_model_name_makes_another_variant():
    assert facts_of(small()).variant_id != facts_of(edited(small(), MODEL, model_name="qwen2")).variant_id
