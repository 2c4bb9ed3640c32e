"""The sections that describe an emulated design: its kernels, compute units and banks."""

import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from pqaccel_dev.platforms.card import Memory
from pqaccel_dev.xclbin.container import Section, c_string

# The arguments of every top, in the order of kernels/interface/launch.hpp.
BUFFERS = ("shared", "in", "out")
SCALARS = ("shared_words", "in_words", "out_words", "count", "ticket")

MAX_COMPUTE_UNITS = 128  # the width of the mask in XRT's start command

_MEMORY_TYPES = {"DDR": 1, "HBM": 6}
_IP_KERNEL = 1
_FIRST_BANK_ADDRESS = 0x40_0000_0000
_FIRST_UNIT_ADDRESS = 0x180_0000
_UNIT_ADDRESS_STEP = 0x1_0000


class _Unit(NamedTuple):
    name: str
    bank: int


def _metadata(kernels: Sequence[str]) -> bytes:
    project = core = ElementTree.Element("project", name="pqaccel")
    for tag in ("platform", "device", "core"):
        core = ElementTree.SubElement(core, tag)
    for name in kernels:
        kernel = ElementTree.SubElement(core, "kernel", name=name)
        offset = 0x10  # as in Vitis HLS: four control registers, and a spare after each argument
        for index, argument in enumerate(BUFFERS + SCALARS):
            size = 8 if argument in BUFFERS else 4
            ElementTree.SubElement(
                kernel,
                "arg",
                name=argument,
                id=str(index),
                addressQualifier="1" if argument in BUFFERS else "0",
                offset=hex(offset),
                size=hex(size),
                hostSize=hex(size),
            )
            offset += size + 4
    return ElementTree.tostring(project, encoding="unicode").encode()


def _topology(memory: Memory, units: Sequence[_Unit]) -> bytes:
    used = {unit.bank for unit in units}
    step = -(-memory.bank_kib // 4) * 4096  # every bank starts on a page
    return struct.pack("<i4x", memory.banks) + b"".join(
        struct.pack(
            "<BB6xQQ16s",
            _MEMORY_TYPES[memory.kind],
            bank in used,
            memory.bank_kib,
            _FIRST_BANK_ADDRESS + bank * step,
            c_string(memory.tag(bank), 16),
        )
        for bank in range(memory.banks)
    )


def _ip_layout(units: Sequence[_Unit]) -> bytes:
    return struct.pack("<i4x", len(units)) + b"".join(
        struct.pack(
            "<IIQ64s",
            _IP_KERNEL,
            1 | index << 1,  # interrupt enabled, its number, and control protocol 0 (ap_ctrl_hs)
            _FIRST_UNIT_ADDRESS + index * _UNIT_ADDRESS_STEP,
            c_string(unit.name, 64),
        )
        for index, unit in enumerate(units)
    )


def _connectivity(units: Sequence[_Unit]) -> bytes:
    return struct.pack("<i", len(units) * len(BUFFERS)) + b"".join(
        struct.pack("<iii", argument, index, unit.bank)
        for index, unit in enumerate(units)
        for argument in range(len(BUFFERS))
    )


def sections(
    library: bytes, unit_counts: Mapping[str, int], memory: Memory
) -> dict[Section, bytes]:
    """Units are named as v++ names them and take the banks in turn, as on an HBM card."""
    if sum(unit_counts.values()) > MAX_COMPUTE_UNITS:
        raise ValueError(f"XRT drives at most {MAX_COMPUTE_UNITS} compute units")
    names = [f"{top}:{top}_{i + 1}" for top, count in unit_counts.items() for i in range(count)]
    units = [_Unit(name, index % memory.banks) for index, name in enumerate(names)]
    return {
        Section.BITSTREAM: library,
        Section.EMBEDDED_METADATA: _metadata(list(unit_counts)),
        Section.MEM_TOPOLOGY: _topology(memory, units),
        Section.IP_LAYOUT: _ip_layout(units),
        Section.CONNECTIVITY: _connectivity(units),
    }
