"""What each release of transformers does, as data that `tokcensus profile` records."""
