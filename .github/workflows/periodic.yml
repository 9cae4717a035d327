name: Weekly census

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
    inputs:
      start_empty:
        description: Begin a new store if none is saved
        type: boolean
        default: false
      accept_collapse:
        description: Believe a much smaller listing, or a mass of refusals
        type: boolean
        default: false

permissions: {}

concurrency: census

jobs:
  # GitHub turns a schedule off after 60 days without activity. Enabling it again restarts that count.
  stay-scheduled:
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh api --method PUT "repos/$GITHUB_REPOSITORY/actions/workflows/periodic.yml/enable"

  census:
    runs-on: ubuntu-latest
    timeout-minutes: 358
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: make install

      - name: Restore the store
        id: restore
        env:
          GH_TOKEN: ${{ github.token }}
        run: .github/store.sh restore store ${{ inputs.start_empty && '--or-start-empty' || '' }}

      # The runner signals only a step's own process, so the shell gives way to `timeout`, which stops
      # the crawl and its children. The limit leaves time to save the store, from which the next run resumes.
      - name: Crawl and report
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
        run: >-
          exec timeout --signal INT --kill-after 1m 320m
          .venv/bin/tokcensus periodic --store store --limit all --max-failed 25
          ${{ inputs.accept_collapse && '--accept-collapse' || '' }}

      - name: Prune
        run: .venv/bin/tokcensus prune --store store --keep 52

      - name: Save the store
        if: always() && steps.restore.outcome == 'success'
        env:
          GH_TOKEN: ${{ github.token }}
        run: .github/store.sh save store

      - name: Save the report
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: store/reports/latest/

      - name: Pack the reports for Pages
        if: vars.PUBLISH_PAGES == 'true'
        uses: actions/upload-pages-artifact@v5
        with:
          path: store/reports

  pages:
    if: vars.PUBLISH_PAGES == 'true'
    needs: census
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
