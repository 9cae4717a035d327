"""The facts about one tokenizer: the input of every rule and view. None always means "cannot be told"."""

import msgspec

from tokcensus.parse.saved import Damage


class Facts(msgspec.Struct, kw_only=True):
    # Identity
    profile_id: str
    tokenizer_id: str
    variant_id: str
    vocabulary_id: str | None
    token_set_id: str
    schema_id: str | None
    family: str
    variant: str
    tokenizer_class: str | None
    model_type: str | None
    save_era: str

    # Files
    files: list[str]
    is_single_file: bool
    is_readable: bool
    is_adapter: bool
    has_tokenizer_config: bool | None
    has_tokenizer_json: bool | None
    has_sentencepiece: bool | None
    has_added_tokens_decoder: bool | None
    has_generation_config: bool | None
    unfetched_files: list[str]
    has_unread_config: bool
    damage: list[Damage]
    repairs: list[str]

    # Sentinels
    extra_ids: int | None
    sentinel_count: int | None
    sentinel_order: str
    sentinel_0_id: int | None
    sentinel_first_id: int | None
    sentinel_last_id: int | None
    sentinel_list_order: str
    sentinel_id_source: str | None
    piece_sentinel_count: int
    bare_sentinel_count: int
    invented_sentinel_count: int | None
    tokens_after_sentinels: int | None

    # Tokens and ids
    added_token_count: int
    tag_pair_count: int
    custom_token_count: int
    custom_first_id: int | None
    custom_last_id: int | None
    vocabulary_size: int | None
    highest_id: int | None
    model_vocab_size: int | None

    # Donut
    fields: list[str]
    class_tokens: list[str]
    task_prompt: str | None
    task_prompt_basis: str | None
    start_id: int | None
    start_token: str | None
    generation_start_id: int | None

    # Settings
    legacy: bool | None
    model_max_length: int | None
    float_max_length: str | None
    truncation_length: int | None
    has_padding: bool
    add_prefix_space: str | None

    # What each loader does
    class_v4: str | None
    class_v5: str | None
    is_modelled_v4: bool
    is_modelled_v5: bool
    vocabulary_files_v4: list[str]
    vocabulary_files_v5: list[str]
    files_read_v4: list[str]
    files_read_v5: list[str]
    expected_sentinels: int
    checked_sentinels_v4: int | None
    checked_sentinels_v5: int | None
    checked_list_size_v4: int | None
    checked_list_size_v5: int | None
    config_list_sentinels: int | None

    # Oddities of single files
    config_keys: list[str]
    bad_values_v4: str
    bad_values_v5: str
    bad_extra_ids: str | None
    extra_special_tokens_type: str | None
    map_object_entries: int
    saved_tokenizer_file: str | None
    saved_vocab_file: str | None
    json_model_type: str | None
    json_vocabulary_size: int | None
    json_unk_id: int | None
    has_byte_fallback: bool | None
    normalizers: list[str] | None
    has_new_metaspace: bool | None
    sentencepiece_type: str | None
    sentencepiece_sentinels: int | None
    added_tokens_file_count: int

    # Contradictions, as examples for a message: empty when there are none
    tokens_only_in_json: str | None
    tokens_only_in_added_tokens: str | None
    disagreeing_ids: str | None
    id_gaps: str | None
    taken_ids: str | None
    out_of_step_added_tokens: str | None
