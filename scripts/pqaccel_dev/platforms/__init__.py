"""Which kernels go on which card: each scheme's catalog.toml and the files in platforms/."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
