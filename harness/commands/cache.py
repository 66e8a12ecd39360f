"""`tacit cache`."""

from typing import Annotated

import typer

from tacit.common import cache
from tacit.common.errors import one_of
from tacit.common.files import cache_dir

app = typer.Typer(help="List and clear what Tacit keeps on disk.", no_args_is_help=True)

_FOLDERS = cache.COMPUTED | cache.FETCHED


@app.command("list")
def show() -> None:
    """Each folder of the cache, with its size."""
    typer.echo(f"{cache_dir()}\n")
    for name, content in _FOLDERS.items():
        typer.echo(f"{name:<12}{_size(cache.Cache.of(name).size()):>11}   {content}")
    typer.echo(f"\nThe first four are kept within {_size(cache.size_limit())} (TACIT_CACHE_GB).")


@app.command()
def clear(
    folders: Annotated[
        list[str] | None,
        typer.Argument(help="Some of those listed, or all.", show_default="what a model computed"),
    ] = None,
) -> None:
    """Delete cached files. A run that is under way only computes them again."""
    names = [one_of("folder", x, (*_FOLDERS, "all")) for x in folders or cache.COMPUTED]
    chosen = list(dict.fromkeys(_FOLDERS if "all" in names else names))
    freed = sum(cache.Cache.of(name).clear() for name in chosen)
    typer.echo(f"Freed {_size(freed)} in {', '.join(chosen)}.")


def _size(count: int) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"
