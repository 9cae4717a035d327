"""The command `lock`: writes down what a tokenizer does, and holds it to that."""
