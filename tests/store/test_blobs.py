import pytest

from tests.helpers import JSON
from tests.hub.test_joining import fine_tune
from tokcensus.demo.builders import encode, words
from tokcensus.files.records import whole_blob
from tokcensus.store.blobs import BlobReader, BlobStore
from tokcensus.store.parquet import read, remove_part
from tokcensus.store.parts import DamagedStoreError

BASE, TUNED, OTHER = (
    whole_blob(encode(files)[JSON])
    for files in (fine_tune(), fine_tune("<x>"), fine_tune(vocabulary=words(4000, "other")))
)


@pytest.fixture
def blobs(tmp_path):
    for blob in (BASE, TUNED, OTHER):
        BlobStore(tmp_path).add(blob)
    return BlobStore(tmp_path)


def held_sections(folder):
    keys = (key for part in folder.glob("*.parquet") for key in read(part)["key"])
    return sorted(key[:5] for key in keys if key.startswith(("model", "table")))


def test_each_section_is_held_once_and_each_file_comes_back_whole(blobs, tmp_path):
    assert held_sections(tmp_path) == ["model", "model", "table"]
    for blob in (BASE, TUNED, OTHER):
        assert blobs.get(blob.key) == BlobReader(blobs.places([blob.key])).get(blob.key) == blob


def test_pruning_keeps_the_sections_that_a_remaining_file_uses(blobs, tmp_path):
    blobs.keep_only({TUNED.key})
    pruned = BlobStore(tmp_path)
    assert held_sections(tmp_path) == ["model", "table"]
    assert (pruned.get(TUNED.key), BASE.key in pruned, OTHER.key in pruned) == (TUNED, False, False)


def test_a_lost_section_loses_its_files_until_one_of_them_is_added_again(blobs, tmp_path):
    for part in list(tmp_path.glob("*.parquet")):
        if read(part)["is_large"].any():
            remove_part(part)
    with pytest.raises(DamagedStoreError, match="lost the raw file"):
        BlobStore(tmp_path).get(TUNED.key)
    BlobStore(tmp_path).add(BASE)
    assert BlobStore(tmp_path).get(TUNED.key) == TUNED
