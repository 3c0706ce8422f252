"""Keeps compiled models on disk. A cache that is damaged or cannot be written only costs time."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_MOST_FILES = 1000
_DIGEST_SIZE = hashlib.sha256().digest_size


def _folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("SUNGPUSPARSE_CACHE_DIR") or os.path.join(base, "sungpusparse"))


def cached(description: str, build: Callable[[], bytes]) -> bytes:
    """Returns the result of build(), which must follow from the description alone.

    A file starts with a digest of its name and of the rest, so damaged code is never run.
    """
    name = hashlib.sha256(description.encode()).hexdigest()
    path = _folder() / f"{name}.model"

    def digest(code: bytes) -> bytes:
        return hashlib.sha256(name.encode() + code).digest()

    with suppress(OSError):
        stored = path.read_bytes()
        if stored[:_DIGEST_SIZE] == digest(stored[_DIGEST_SIZE:]):
            with suppress(OSError):
                os.utime(path)
            return stored[_DIGEST_SIZE:]
    code = build()
    with suppress(OSError):
        _store(path, digest(code) + code)
    return code


def _store(path: Path, content: bytes) -> None:
    """Another process sees the whole file or none. The files that were used longest ago go."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(content)
        draft.replace(path)
    files = sorted(path.parent.glob("[0-9a-f]" * 64 + ".model"), key=os.path.getmtime)
    for old in files[:-_MOST_FILES]:
        old.unlink()
