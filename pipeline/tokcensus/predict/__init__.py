"""Predicts whether two releases give the same ids, by running the pipelines that they would build."""
