"""Checked access to a TOML table, so that a slip in a description is named where it is."""

import re
from collections.abc import Iterator
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")

_KINDS = {int: "an integer", str: "a string", list: "a list", dict: "a table"}


class Table:
    def __init__(self, fields: Any, where: str) -> None:
        self.where = where
        if not isinstance(fields, dict):
            self.fail("must be a table")
        self._fields: dict[str, Any] = fields

    def __contains__(self, key: str) -> bool:
        return key in self._fields

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def fail(self, problem: str) -> NoReturn:
        raise ValueError(f"{self.where}: {problem}")

    def allow(self, *keys: str) -> None:
        for key in self:
            if key not in keys:
                self.fail(f"unknown field `{key}`; the fields are {', '.join(keys)}")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self._fields.get(key, default)
        if value is None:
            self.fail(f"`{key}` is missing")
        if not isinstance(value, kind) or isinstance(value, bool):
            self.fail(f"`{key}` must be {_KINDS[kind]}")
        return value

    def integer(self, key: str, least: int = 1, most: int = 2**63) -> int:
        value = self.get(key, int)
        if not least <= value <= most:
            self.fail(
                f"`{key}` is {value}, " + (f"below {least}" if value < least else f"above {most}")
            )
        return value

    def text(self, key: str, pattern: str, example: str) -> str:
        value = self.get(key, str)
        if not re.fullmatch(pattern, value, re.ASCII):
            self.fail(f"`{key}` is {value!r}, but should look like {example!r}")
        return value

    def table(self, key: str, optional: bool = False) -> "Table":
        return Table(self.get(key, dict, {} if optional else None), f"{self.where}, {key}")
