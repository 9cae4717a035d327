"""Repairs a tokenizer so that both current releases give the ids that its model was trained with."""
