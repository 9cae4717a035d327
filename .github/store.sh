#!/usr/bin/env bash
# Keeps a store in a draft release, which never expires and is hidden from the repository's readers.
#
#   store.sh restore DIR [--or-start-empty]
#   store.sh save DIR
#
# Each save is a set of assets named by its time. Its checksums go up last and mark it as whole.
set -euo pipefail
export LC_ALL=C
command=${1:?restore or save} store=${2:?the folder of the store}
release=census-store
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Assignments, so that a failed call stops the script and never reads as "there is no store".
tags=$(gh release list --limit 10000 --json tagName --jq '.[].tagName')
has_release=false assets=
if grep -qx "$release" <<<"$tags"; then
  has_release=true
  assets=$(gh release view "$release" --json assets --jq '.assets[].name')
fi
newest=$(sed -n 's/^\(store-.*\)\.sha256$/\1/p' <<<"$assets" | sort | tail -n 1)

# A crawl that is finished, or one to resume.
require_a_crawl() {
  [ -n "$(find "$store/snapshots" -name manifest.json -print -quit 2>/dev/null)" ] && return
  [ -f "$store/work/journal.sqlite" ] && return
  echo "::error::$1 holds no crawl. A store is the folder that has snapshots/ in it." >&2
  exit 1
}

restore() {
  mkdir -p "$store"
  if [ -z "$newest" ]; then
    [ "$1" = --or-start-empty ] && return
    echo "::error::The release $release holds no store. To begin one, run the workflow with start_empty." >&2
    exit 1
  fi
  gh release download "$release" --pattern "$newest.*" --dir "$scratch"
  if ! (cd "$scratch" && sha256sum --check --quiet "$newest.sha256"); then
    echo "::error::The newest save is damaged. To use the one before, delete the asset $newest.sha256." >&2
    exit 1
  fi
  cat "$scratch/$newest".tar.* | tar -xf - -C "$store"
  require_a_crawl "The save $newest"
}

save() {
  local name
  require_a_crawl "$store"
  name=store-$(date -u +%Y%m%dT%H%M%S%NZ)
  # The lock waits for a crawl that is still writing. An asset must stay under 2 GiB.
  flock --wait 300 "$store/crawl.lock" tar -cf - -C "$store" --exclude ./derived . |
    split --bytes "${STORE_PART_BYTES:-1900M}" - "$scratch/$name.tar."
  (cd "$scratch" && sha256sum "$name".tar.* >"$name.sha256")
  $has_release || gh release create "$release" --draft --title "Census store" \
    --notes "The weekly census keeps its store here. Leave it a draft: it may hold files of gated repos."
  gh release upload "$release" "$scratch/$name".tar.*
  gh release upload "$release" "$scratch/$name.sha256"
  # The save before this one stays as a spare.
  for asset in $assets; do
    case $asset in
      "$newest".*) ;;
      store-*) gh release delete-asset "$release" "$asset" --yes ;;
    esac
  done
}

case $command in
  restore) restore "${3:-}" ;;
  save) save ;;
  *) echo "store.sh takes restore or save, not $command" >&2 && exit 2 ;;
esac
