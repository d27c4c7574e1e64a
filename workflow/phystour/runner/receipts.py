"""A receipt says what a finished job was asked, and which files it wrote."""

from hashlib import sha256
from pathlib import Path


def job_digest(job: str) -> str:
    return sha256(job.encode()).hexdigest()


def write_receipt(receipt: Path, job: str, written: list[Path]) -> None:
    names = (str(path.relative_to(receipt.parents[1])) for path in dict.fromkeys(written))
    receipt.write_text("\n".join([job_digest(job), *names]), encoding="utf-8")


def is_outdated(receipt: Path, job: str) -> bool:
    """Rules cannot declare the figures, since which there are depends on the data."""
    digest, files = _read(receipt)
    return digest != job_digest(job) or not all(file.exists() for file in files)


def undo(receipt: Path) -> None:
    for file in [*_read(receipt)[1], receipt]:
        file.unlink(missing_ok=True)


def _read(receipt: Path) -> tuple[str, list[Path]]:
    digest, *names = receipt.read_text(encoding="utf-8").split("\n")
    return digest, [receipt.parents[1] / name for name in names]
