import json

import pytest

from tests.helpers import JSON
from tokcensus.demo.builders import encode, t5
from tokcensus.parse.tokenizer_json import SectionReader, read_tokenizer_json

UNIGRAM = t5(count=2)[JSON]
TABLE = {"a": 0, "b": 1, "ab": 2, "abb": 3}


def byte_pairs(merges, vocab=TABLE):
    return UNIGRAM | {"model": {"type": "BPE", "vocab": vocab, "merges": merges}}


def as_bytes(document):
    return json.dumps(document).encode()


def test_files_with_one_model_section_share_its_vocabulary():
    reader = SectionReader()
    base, tuned = (reader.read(encode(t5(added=added))[JSON]) for added in ([], ["<x>"]))
    assert base.vocabulary is tuned.vocabulary
    assert (len(tuned.added) - len(base.added), base.content_id == tuned.content_id) == (1, False)


@pytest.mark.parametrize(
    ("document", "bad_merge"),
    [
        (UNIGRAM, None),
        (byte_pairs(["a b", "ab b"]), None),
        (byte_pairs([["a", "b"]], dict(reversed(TABLE.items()))), None),
        (byte_pairs(["#version: 0.2", "a b"], TABLE | {"gap": 9}), None),
        (byte_pairs(["a b", "b a"]), '"b a"'),
        (byte_pairs(["a b ab", "b"]), '"a b ab"'),
        (byte_pairs([["a", "b"], ["a", "bb"]]), '["a", "bb"]'),
    ],
)
def test_reading_by_sections_gives_what_reading_the_document_gives(document, bad_merge):
    by_sections, whole = SectionReader().read(as_bytes(document)), read_tokenizer_json(document)
    assert by_sections.content_id == whole.content_id
    assert by_sections.vocabulary.ids == whole.vocabulary.ids
    assert by_sections.has_paired_merges == whole.has_paired_merges
    assert by_sections.faults == whole.faults
    assert [fault.found for fault in whole.faults] == ([bad_merge] if bad_merge else [])


@pytest.mark.parametrize(
    "data",
    [
        as_bytes({"model": None} | UNIGRAM),
        as_bytes({"padding": {"model": {"vocab": {}}}, "added_tokens": []}),
        as_bytes(UNIGRAM)[:-1],
        as_bytes(UNIGRAM) + b"}",
        as_bytes(UNIGRAM).replace(b'"unk_id": 2', b'"unk_id": ' + b"[" * 70 + b"]" * 70),
    ],
    ids=["model first", "a nested model", "cut short", "text after it", "nested too deep"],
)
def test_an_unusual_file_is_left_to_the_reader_of_documents(data):
    assert SectionReader().read(data) is None
