# Copy this to .github/workflows/ of a project that pins transformers. When a pull request moves the pin, it
# comments with the tokenizers that change, and fails if any does. Set two repository variables:
#   TOKCENSUS_REPOSITORY  the owner/name on GitHub to install tokcensus from
#   HUB_AUTHOR            the user or organisation whose models are verified
# Add HF_TOKEN as an Actions secret and again as a Dependabot secret, which is all that its pull requests get.
# If no model is private or gated, set the variable PUBLIC_MODELS_ONLY to true in its place.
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
      # Without a token the Hub hides private models, so the rest would pass without them.
      - name: Require a token
        if: vars.PUBLIC_MODELS_ONLY != 'true'
        env:
          HAS_TOKEN: ${{ secrets.HF_TOKEN != '' }}
        run: |
          [ "$HAS_TOKEN" = true ] && exit 0
          echo "::error::This run has no HF_TOKEN, so private models cannot be verified. A fork's pull request gets no secrets, and Dependabot's gets only Dependabot secrets."
          exit 1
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
          pipx install ./tokcensus
          pipx install uv
          for side in before after; do
            uv venv "env-$side"
            uv pip install --python "env-$side" --requirement "$side/requirements.txt"
          done

      - name: Verify
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          AUTHOR: ${{ vars.HUB_AUTHOR }}
        run: >-
          tokcensus verify --transformers env-before env-after --author "$AUTHOR"
          --format markdown --fail-on-change >comment.md

      # A pull request from a fork may not comment, so it has only the summary of the run.
      - name: Comment
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          IS_FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository }}
          # All workflows comment as one bot, so this mark is what tells our comment from theirs.
          MARK: <!-- tokcensus verify -->
        run: |
          [ -s comment.md ] || echo "**tokcensus** compared nothing; see the log of this run." >comment.md
          cat comment.md >>"$GITHUB_STEP_SUMMARY"
          [ "$IS_FORK" = true ] && exit 0
          printf '%s\n\n' "$MARK" | cat - comment.md >body.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours=$(gh api --paginate "$issues/$NUMBER/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id')
          if [ -n "$ours" ]; then
            gh api --silent --method PATCH "$issues/comments/${ours##*$'\n'}" --field body=@body.md
          else
            gh api --silent "$issues/$NUMBER/comments" --field body=@body.md
          fi
