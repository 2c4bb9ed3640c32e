"""Checks, before anything slow starts, that the installed Vitis can build for a card."""

import re
import shutil
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from pqaccel_dev.platforms.card import Card
from pqaccel_dev.platforms.catalog import RESOURCES
from pqaccel_dev.platforms.process import capture

QUERY_SECONDS = 120


@dataclass(frozen=True)
class Tool:
    name: str
    release: str  # such as "2023.2", which sorts as text; empty if the tool did not say


def _ask(*command: str) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as folder:  # the tools leave logs where they run
        return capture(command, Path(folder), QUERY_SECONDS)


def require(*names: str) -> str:
    """The first of these programs that is on the PATH."""
    for name in names:
        if shutil.which(name):
            return name
    raise ValueError(
        f"{' or '.join(names)} is not on the PATH: install AMD Vitis and source its "
        "settings64.sh. DRY_RUN=1 prints the commands without it"
    )


def _identify(name: str) -> Tool:
    status, answer = _ask(name, "-version" if name == "vitis_hls" else "--version")
    found = re.search(r"\bv(20\d\d\.\d)", answer)
    if not found and status != 0:
        raise ValueError(f"{name} does not start:\n{answer.strip()}")
    return Tool(name, found[1] if found else "")


def _check_release(tool: Tool, card: Card, needs_platform: bool) -> None:
    if not tool.release:
        print(f"warning: {tool.name} names no release, so that goes unchecked", file=sys.stderr)
    elif tool.release < card.first_release:
        raise ValueError(
            f"{card.name} needs Vitis {card.first_release} or later, "
            f"and {tool.name} is from {tool.release}"
        )
    elif needs_platform and card.last_release and tool.release > card.last_release:
        raise ValueError(
            f"Vitis {tool.release} has dropped {card.name}: "
            f"use a release from {card.first_release} to {card.last_release}"
        )


def find_compiler(card: Card) -> Tool:
    tool = _identify(require("v++"))
    _check_release(tool, card, needs_platform=True)
    return tool


def find_hls(card: Card) -> Tool:
    """HLS alone needs only the part, which outlives the card's platform."""
    tool = _identify(require("vitis-run", "vitis_hls"))
    _check_release(tool, card, needs_platform=False)
    return tool


def with_installed_platform(card: Card) -> Card:
    """Requires the card's platform, and takes what it says of each SLR over the file's figures."""
    if not shutil.which("platforminfo"):
        print("warning: no platforminfo on the PATH: the platform goes unchecked", file=sys.stderr)
        return card
    status, answer = _ask("platforminfo", "--platform", card.platform)
    if status != 0 or re.search(r"^ERROR", answer, re.MULTILINE):
        raise ValueError(
            f"Vitis cannot find the platform {card.platform}: install AMD's development package "
            f"for {card.name}, or add its folder to PLATFORM_REPO_PATHS. platforminfo said:\n"
            + answer.strip()
        )
    slrs = [dict(slr) for slr in card.slrs]
    for index, block in re.findall(r"SLR(\d+):\s*((?:\w+s:\s+\d+\s*)+)", answer):
        for name, count in re.findall(r"(\w+)s:\s+(\d+)", block):
            if int(index) < len(slrs) and name.lower() in RESOURCES:
                slrs[int(index)][name.lower()] = int(count)
    return replace(card, slrs=tuple(slrs))


def check_path(path: Path) -> None:
    """Vitis splits its compiler flags at spaces, and passes them through Tcl and a shell."""
    if not re.fullmatch(r"[\w./+@=-]+", str(path), re.ASCII):
        raise ValueError(
            f"Vitis cannot work in {str(path)!r}: use a path of ASCII letters, digits and _./+@=-"
        )
