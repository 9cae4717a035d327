"""Runs beside a real transformers: adds tags to the tokenizer in `base`, and checks what it has saved."""

import asyncio

from transformers import AutoTokenizer

import tokcensus

tags = ["<s_total>", "</s_total>"]
tokenizer = AutoTokenizer.from_pretrained("base")
tokenizer.add_tokens(tags)
tokenizer(["a batch", "starts the library's threads"])
tokenizer.save_pretrained("out")


async def last_lines():
    """In a running event loop, as in a notebook."""
    result = tokcensus.compare("base", "out")
    assert result.verdict == "extends", result
    assert [one.token for one in result.added] == tags, result
    print(result)


asyncio.run(last_lines())
