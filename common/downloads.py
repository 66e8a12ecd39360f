"""Public data files: read from `TACIT_DATA`, or else downloaded once and checked."""

from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.files import cache_dir, data_dir


def public_file(name: str, url: str, sha256: str) -> Path:
    """`name` is the file's path under `TACIT_DATA`."""
    if (folder := data_dir()) and (folder / name).is_file():
        return folder / name
    import pooch

    path = cache_dir() / "downloads" / name
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", path.name, path.parent))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
        raise TacitError(
            f"{url} could not be downloaded ({cause}). Try again, or set TACIT_DATA to a folder "
            f"that holds {name}."
        ) from error
