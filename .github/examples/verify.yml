# Copy this to .github/workflows/ of a project that pins transformers. When a pull request moves the pin, it
# comments with the tokenizers that change, and fails if any does. Set two repository variables:
#   TOKCENSUS_REPOSITORY  the owner/name on GitHub to install tokcensus from
#   HUB_AUTHOR            the user or organisation whose models are verified
name: Verify tokenizers

on:
  pull_request:
    paths: [requirements.txt]

permissions:
  contents: read
  pull-requests: write

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: before
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          path: after
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: ${{ vars.TOKCENSUS_REPOSITORY }}
          path: tokcensus
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"

      # Whole environments, so that a new release of `tokenizers` or `sentencepiece` counts too.
      - name: Install
        run: |
          pip install "./tokcensus[verify]"
          for side in before after; do
            uv venv "env-$side"
            uv pip install --python "env-$side" --requirement "$side/requirements.txt"
          done

      - name: Verify
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }} # optional; it adds the private repos, and the comment names them
          AUTHOR: ${{ vars.HUB_AUTHOR }}
        run: >-
          tokcensus verify --transformers env-before env-after --author "$AUTHOR"
          --format markdown --fail-on-change >comment.md

      # A pull request from a fork may not comment, so it has only the summary of the run.
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.html_url }}
          IS_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
        run: |
          [ -s comment.md ] || exit 0
          cat comment.md >>"$GITHUB_STEP_SUMMARY"
          [ "$IS_FORK" = true ] || gh pr comment "$PULL_REQUEST" --body-file comment.md --edit-last --create-if-none
