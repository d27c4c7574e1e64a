"""Downloads, checked against their SHA-256. No message shows a URL's password or query."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from phystour.core.errors import InputError
from phystour.settings.sources import Source

_TIMEOUT_SECONDS = 60
_FOLDER_DIGITS = 16


def download_path(source: Source) -> Path:
    """Where the file is, or will be: in a folder named by its checksum, since URLs can end alike.

    A matching file directly in the data folder is used where it lies.
    """
    names = _file_names(source)
    own = _data_folder() / _checksum(source)[:_FOLDER_DIGITS] / names[0]
    placed = (_data_folder() / name for name in names)
    return own if own.exists() else next((one for one in placed if _matches(one, source)), own)


def fetch(source: Source) -> Path:
    """A matching file that is already there costs no network and no write."""
    path = download_path(source)
    if _matches(path, source):
        return path
    if path.exists():
        raise InputError(
            f"{path} does not have the sha256 given in the config. Move that file away so that "
            "it can be downloaded again."
        )
    _download(source, path)
    return path


def _data_folder() -> Path:
    from platformdirs import user_cache_path

    folder = os.environ.get("PHYSTOUR_DATA") or user_cache_path("phystour")
    return Path(folder).expanduser().absolute()


def _file_names(source: Source) -> list[str]:
    """The best first. Zenodo's addresses end in NAME/content."""
    path = PurePosixPath(unquote(urlsplit(source.url or "").path).replace("\\", "/"))
    names = [path.parent.name] * (path.name == "content" and bool(path.parent.suffix)) + [path.name]
    if any(name in ("", "..") or not name.isprintable() for name in names):
        raise InputError("A source's 'url' must end in a file name.")
    return names


def _checksum(source: Source) -> str:
    return (source.sha256 or "").lower()


def _matches(path: Path, source: Source) -> bool:
    if not path.is_file():
        return False
    about = path.stat()
    return _digest(path, about.st_size, about.st_ctime_ns) == _checksum(source)


@cache
def _digest(path: Path, *_version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(source: Source, path: Path) -> None:
    import pooch
    import requests

    host = urlsplit(source.url or "").hostname
    failed = f"Could not download {path.name} from {host}"
    advice = f"You can also put the file in {_data_folder()} yourself."
    if (_data_folder() / path.name).exists():
        advice = f"The {path.name} in {_data_folder()} does not have the sha256 that is given."
    # pooch logs the whole URL, and the libraries' errors repeat it.
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel("ERROR")
    try:
        pooch.retrieve(
            source.url,
            known_hash=f"sha256:{source.sha256}",
            fname=path.name,
            path=path.parent,
            downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS),
        )
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else "an error"
        raise InputError(f"{failed}: the server answered {status}. {advice}") from None
    except requests.RequestException as error:
        raise InputError(f"{failed} ({type(error).__name__}). {advice}") from None
    except OSError as error:
        raise InputError(f"{failed}: cannot write to {path.parent} ({error.strerror}).") from None
    except ValueError:
        raise InputError(f"{failed}: it does not have the sha256 given in the config.") from None
    finally:
        logger.setLevel(level)
        # A failure leaves no empty folder.
        with suppress(OSError):
            path.parent.rmdir()
