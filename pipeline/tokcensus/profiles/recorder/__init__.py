"""Records the profile of a release by loading small probe folders under it."""
