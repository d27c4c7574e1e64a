"""Downloads, checked against their SHA-256. No message shows a URL's password or query."""

import hashlib
import os
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from phystour.errors import InputError
from phystour.settings.sources import Source

_TIMEOUT_SECONDS = 60


def download_path(source: Source) -> Path:
    """Where the file is, or will be."""
    from platformdirs import user_cache_path

    name = PurePosixPath(unquote(urlsplit(source.url or "").path).replace("\\", "/")).name
    if name in ("", "..") or not name.isprintable():
        raise InputError("A source's 'url' must end in a file name.")
    folder = os.environ.get("PHYSTOUR_DATA") or user_cache_path("phystour")
    return Path(folder).expanduser().absolute() / name


def is_fetched(source: Source) -> bool:
    path = download_path(source)
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == (source.sha256 or "").lower()


def fetch(source: Source) -> Path:
    """A matching file that is already there costs no network and no write."""
    path = download_path(source)
    if is_fetched(source):
        return path
    if path.exists():
        raise InputError(
            f"{path} does not have the sha256 given in the config. Correct the checksum, or "
            "move that file away so that it can be downloaded."
        )
    _download(source, path)
    return path


def _download(source: Source, path: Path) -> None:
    import pooch
    import requests

    host = urlsplit(source.url or "").hostname
    failed = f"Could not download {path.name} from {host}"
    advice = f"You can also put the file in {path.parent} yourself."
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
