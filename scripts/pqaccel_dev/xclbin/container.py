"""The xclbin container: `struct axlf` in XRT's xclbin.h."""

import hashlib
import struct
from collections.abc import Mapping
from enum import IntEnum

MODES = {"hw": 0, "hw_emu": 4, "sw_emu": 5}

_PREAMBLE = struct.Struct("<8si28s256sQ")
_HEADER = struct.Struct("<QQQHBBHH16s64s16s16sI4x")
_SECTION_HEADER = struct.Struct("<I16s4xQQ")


class Section(IntEnum):
    BITSTREAM = 0
    EMBEDDED_METADATA = 2
    MEM_TOPOLOGY = 6
    CONNECTIVITY = 7
    IP_LAYOUT = 8


def c_string(text: str, size: int) -> bytes:
    """For a field of `size` bytes, which struct would fill with no terminator or cut short."""
    data = text.encode()
    if len(data) >= size:
        raise ValueError(f"{text!r} is too long for an xclbin, which has room for {size - 1} bytes")
    return data


def pack(sections: Mapping[Section, bytes], target: str, platform: str) -> bytes:
    """The UUID is a hash of the content and no time is stored, so equal inputs give equal files."""
    start = _PREAMBLE.size + _HEADER.size + _SECTION_HEADER.size * len(sections)
    table, body = b"", b""
    for kind, data in sections.items():
        body += bytes(-len(body) % 8)
        table += _SECTION_HEADER.pack(kind, b"", start + len(body), len(data))
        body += data
    digest = hashlib.sha256(f"{target} {platform} ".encode() + table + body).digest()
    unique_id = int.from_bytes(digest[16:24], "little")
    preamble = _PREAMBLE.pack(b"xclbin2", -1, b"\xff" * 28, b"\xff" * 256, unique_id)
    times, version = (0, 0), (0, 2, 13)  # patch, major, minor
    identity = (b"", c_string(platform, 64), digest[:16], b"")
    header = _HEADER.pack(
        start + len(body), *times, *version, MODES[target], 0, *identity, len(sections)
    )
    return preamble + header + table + body
