"""Paths and binary streams, as the library takes them."""

from __future__ import annotations

import io
import os
import stat
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from pqaccel._arguments import Path, byte_string, new_path
from pqaccel._errors import InputError

File = Path | BinaryIO
_CLOCK_REALTIME_COARSE = 5  # Linux stamps files from it


def _status(file: Any) -> os.stat_result | None:
    """None for a path that is not there, and for a stream that has no descriptor."""
    if isinstance(file, tempfile.SpooledTemporaryFile) and file.name is None:
        return None  # asking for its descriptor would move it from memory to the disk
    try:
        target = file if isinstance(file, str | os.PathLike) else file.fileno()
        return os.stat(target)  # noqa: PTH116 - a path or a descriptor
    except (AttributeError, NotImplementedError, OSError, ValueError):
        return None


def _settled_status(stream: BinaryIO) -> os.stat_result | None:
    """That of an open regular file, once any further change is sure to show in it."""
    with suppress(AttributeError):
        if stream.writable():
            stream.flush()  # or reading would, and that would count as a change
    status = _status(stream)
    if status is None or not stat.S_ISREG(status.st_mode):
        return None
    while time.clock_gettime_ns(_CLOCK_REALTIME_COARSE) == status.st_ctime_ns:
        time.sleep(0.001)
    return status


def _has_changed(old: os.stat_result, new: os.stat_result | None) -> bool:
    """Deleting or replacing a file moves its ctime too, but leaves what is open as it was."""
    return new is not None and (
        (new.st_size, new.st_mtime_ns) != (old.st_size, old.st_mtime_ns)
        or (new.st_ctime_ns != old.st_ctime_ns and new.st_nlink == old.st_nlink)
    )


def _method(name: str, stream: object, method: str) -> Any:
    if not hasattr(stream, method):
        kind = type(stream).__name__
        raise TypeError(f"{name} must be a path or a binary stream such as io.BytesIO, not {kind}")
    return getattr(stream, method)


def reader(source: File) -> bytes | Callable[[int], bytes]:
    if isinstance(source, str | os.PathLike):
        os.stat(source)  # noqa: PTH116 - for the usual kinds of OSError
        return os.fsencode(source)
    read = _method("source", source, "read")
    opened = _settled_status(source)

    def read_unchanged(room: int) -> bytes:
        data = byte_string("what the source gives", read(room))
        if opened is not None and _has_changed(opened, _status(source)):
            raise InputError(
                "the source changed while it was being read; try again once nothing writes to it"
            )
        return data

    return read_unchanged


def _writer(destination: File, overwrite: bool) -> bytes | Callable[[bytes], None]:
    if isinstance(destination, str | os.PathLike):
        return new_path(destination, overwrite)
    write = _method("destination", destination, "write")

    def write_all(data: bytes) -> None:
        while data:
            written = write(data)
            if written is None and isinstance(destination, io.RawIOBase):
                raise BlockingIOError("the destination must be a stream that blocks")
            data = b"" if written is None else data[written:]

    return write_all


def reader_and_writer(
    source: File, destination: File, overwrite: bool
) -> tuple[bytes | Callable[[int], bytes], bytes | Callable[[bytes], None]]:
    """Refuses one file as both. A terminal, a socket or /dev/null may be both."""
    ends = reader(source), _writer(destination, overwrite)
    read, written = _status(source), _status(destination)
    if source is destination and isinstance(source, io.BytesIO | tempfile.SpooledTemporaryFile):
        same = True
    elif read is None or written is None:
        same = False
    else:
        two_way = stat.S_ISCHR(read.st_mode) or stat.S_ISSOCK(read.st_mode)
        same = os.path.samestat(read, written) and not two_way
    if same:
        raise InputError("the destination is also the source; name another destination")
    return ends
