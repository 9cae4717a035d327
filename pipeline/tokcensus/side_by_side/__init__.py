"""The command `compare`: two tokenizers, side by side."""
