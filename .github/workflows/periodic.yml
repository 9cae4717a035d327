name: Weekly census

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

concurrency: census

jobs:
  census:
    runs-on: ubuntu-latest
    timeout-minutes: 355
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      # An artifact and not the cache, which drops whatever goes unused for seven days.
      - name: Restore the store
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          run_id=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=store" --jq '
            [.artifacts[] | select(.expired | not) | .workflow_run
             | select(.head_repository_id == .repository_id and .head_branch == env.GITHUB_REF_NAME)][0].id // empty')
          if [ -n "$run_id" ]; then
            gh run download "$run_id" --name store
            tar -xf store.tar
          fi

      # The time limit leaves room to save the store, from which the next run resumes.
      - name: Crawl and report
        id: census
        timeout-minutes: 320
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
        run: make periodic STORE=store ARGS="--limit all"

      - name: Prune
        run: .venv/bin/tokcensus prune --store store --keep 52

      - name: Pack the store
        id: pack
        if: always() && steps.census.outcome != 'skipped'
        run: tar -cf store.tar store

      - name: Save the store
        if: always() && steps.pack.outcome == 'success'
        uses: actions/upload-artifact@v4
        with:
          name: store
          path: store.tar
          compression-level: 0
          retention-days: 30

      - name: Save the report
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: store/reports/latest/
