"""Repairs a tokenizer so that two releases both give the ids that its model was trained with."""
