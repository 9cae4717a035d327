import pytest

from tokcensus.files.names import TEXT_ENCODER_CONFIG, checkpoint_copies, tokenizer_folders


def test_a_pipeline_tokenizer_is_paired_with_its_own_text_encoder():
    paths = [
        "tokenizer/vocab.json",
        "tokenizer_2/spiece.model",
        "text_encoder_2/config.json",
        "vae/config.json",
    ]
    folders = tokenizer_folders(paths)
    assert list(folders) == ["tokenizer", "tokenizer_2"]
    assert folders["tokenizer_2"][TEXT_ENCODER_CONFIG] == "text_encoder_2/config.json"
    assert TEXT_ENCODER_CONFIG not in folders["tokenizer"]


@pytest.mark.parametrize(
    ("folders", "copies"),
    [
        (["", "checkpoint-5", "runs/checkpoint-10"], {"checkpoint-5", "runs/checkpoint-10"}),
        (["checkpoint-900", "checkpoint-1000"], {"checkpoint-900"}),
        (["a/checkpoint-1", "a/final", "b/checkpoint-1"], {"a/checkpoint-1"}),
        (["checkpoint-2/tokenizer", "checkpoint-2/tokenizer_2"], set()),
        (["", "checkpoint-tools"], set()),
    ],
)
def test_checkpoint_copies(folders, copies):
    assert checkpoint_copies(folders) == copies
