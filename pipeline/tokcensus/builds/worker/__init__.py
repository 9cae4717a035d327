"""Scripts that run in a transformers environment. They import neither tokcensus nor each other."""
