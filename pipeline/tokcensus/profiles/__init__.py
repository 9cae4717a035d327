"""The recorded releases of transformers, and the load outcome that each predicts for a folder."""
