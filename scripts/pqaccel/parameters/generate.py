"""Writes the parameter sets as C++: python -m pqaccel.parameters.generate FOLDER.

Each module here named TOPIC_cpp has a files() that gives the names and texts of its files.
"""

import sys
import textwrap
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

BANNER = "// Generated from scripts/pqaccel/parameters. Do not edit.\n"


def braced(values: Iterable[int]) -> str:
    return "{" + textwrap.fill(", ".join(f"{value}u" for value in values), 100) + "}"


def write_if_changed(path: Path, text: str) -> None:
    """Keeps an unchanged file's date, so that nothing is rebuilt for it."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def main(folder: Path) -> None:
    for module in sorted(Path(__file__).parent.glob("*_cpp.py")):
        for name, text in import_module(f"pqaccel.parameters.{module.stem}").files().items():
            write_if_changed(folder / name, BANNER + text)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
