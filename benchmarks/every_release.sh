#!/bin/sh
# What a user would write: install each release, two at a time, and load every folder under it.
# The arguments are uv, a Python, an empty folder, a JSON file of texts and the folders. The releases are on stdin.
export uv="$1" python="$2" scratch="$3" script="$(dirname "$0")/load_every_folder.py"
shift 3
xargs -P 2 -I RELEASE sh -c '
  "$uv" venv --quiet --python "$python" "$scratch/$0" &&
    "$uv" pip install --quiet --system-certs --python "$scratch/$0" "transformers==$0" sentencepiece protobuf jinja2 pillow &&
    "$scratch/$0/bin/python" -I "$script" "$@" >"$scratch/$0.jsonl"
' RELEASE "$@"
