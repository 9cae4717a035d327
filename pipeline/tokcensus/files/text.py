"""Turns a user's file into text."""

import json


def decode(data: bytes, errors: str = "strict") -> tuple[str, str]:
    """The text and its encoding: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    # Only the first bytes decide. A detector that weighs the content takes odd tokens for a wrong encoding.
    encoding = json.detect_encoding(data)
    return data.decode(encoding, errors), encoding
