"""Spells Python's values as a query's words."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from typing import TypeAlias

Length: TypeAlias = str | timedelta
Word: TypeAlias = str | tuple[str | int | float | timedelta, ...]
"""A word, or its name and arguments: "hopping:1h,10min" or ("hopping", timedelta(hours=1), "10min")."""
Statistics: TypeAlias = Word | list[Word]

_UNITS = {
    "d": 86_400 * 10**9,
    "h": 3_600 * 10**9,
    "min": 60 * 10**9,
    "s": 10**9,
    "ms": 10**6,
    "us": 10**3,
    "ns": 1,
}


def length(given: Length | None) -> str | None:
    if not isinstance(given, Length | None):
        raise TypeError(f"a length is a timedelta or text such as '5s', not {given!r}")
    return None if given is None else _argument(given)


def window(given: Word) -> str:
    return _word(given, ",")


def statistics(given: Statistics) -> list[str]:
    words: Sequence[Word] = given if isinstance(given, list) else [given]
    return [name.strip() for word in words for name in _word(word, ":").split(",")]


def _word(given: Word, mark: str) -> str:
    if isinstance(given, str):
        return given
    if not isinstance(given, tuple) or not given:
        raise TypeError(f"a word is text, or a tuple of its name and arguments, not {given!r}")
    name, *arguments = map(_argument, given)
    return f"{name}:{mark.join(arguments)}" if arguments else name


def _argument(given: object) -> str:
    if isinstance(given, datetime):
        utc = given.astimezone(timezone.utc) if given.tzinfo else given
        return utc.replace(tzinfo=None).isoformat()
    if not isinstance(given, timedelta):
        return str(given)
    # pandas' Timedelta is a timedelta with nanoseconds.
    count = given // timedelta(microseconds=1) * 1000 + getattr(given, "nanoseconds", 0)
    return next(f"{count // size}{unit}" for unit, size in _UNITS.items() if count % size == 0)
