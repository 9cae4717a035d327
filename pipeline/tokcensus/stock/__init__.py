"""The list of well-known stock tokenizers, by which a tokenizer that declares no base gets one."""
