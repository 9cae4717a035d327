"""Raw tokenizer files: their names, their limits and how they are addressed."""
