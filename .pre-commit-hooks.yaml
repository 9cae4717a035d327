# Each hook takes the tokenizer's folder in `args`. Both run on every commit, since an upgrade changes no file.
- id: tokcensus-lock
  name: tokcensus lock --check
  description: Fails if the tokenizer no longer does what tokenizer.lock says.
  entry: tokcensus lock --check
  args: [.]
  language: python
  pass_filenames: false
  always_run: true
- id: tokcensus-check
  name: tokcensus check --strict
  description: Fails on an error or a warning about the tokenizer.
  entry: tokcensus check --strict
  args: [.]
  language: python
  pass_filenames: false
  always_run: true
