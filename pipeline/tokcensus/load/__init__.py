"""What each release of transformers makes of a parsed folder, going by its profile."""
