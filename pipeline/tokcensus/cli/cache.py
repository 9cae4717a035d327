"""The command that shows and empties the user's cache folder."""

from typing import Annotated

import typer

from tokcensus.cli.options import TextFormat, TextFormatOption
from tokcensus.cli.output import print_json, say, say_wrapped


def cache(
    clears: Annotated[bool, typer.Option("--clear", help="Delete them. No store is touched.")] = False,
    form: TextFormatOption = TextFormat.text,
) -> None:
    """Show the installed builds of transformers, and the cached results of `check` and `verify`."""
    from tokcensus.builds.cache import cache_use, clear_cache

    use = cache_use()
    if clears:
        clear_cache()
    if form is TextFormat.json:
        print_json(use._asdict())
        return
    say(f"{'Deleted from' if clears else 'In'} {use.folder}:")
    say(f"  {use.result_bytes / 1e6:,.1f} MB of results")
    say(f"  {use.build_bytes / 1e6:,.1f} MB of builds, in which a shared file counts once")
    if use.builds:
        say_wrapped(f"  transformers ({len(use.builds)}): ", ", ".join(use.builds), indent=4)
