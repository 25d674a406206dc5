"""Keeps text in a CSV file from being run as a spreadsheet formula, reversibly.

A spreadsheet takes a cell that starts with = + - or @ for a formula, and one that starts with an
apostrophe for text. Numbers and lone signs are harmless, and stay as they are.
"""

import re

_FORMULA = re.compile(r"'*\s*(?![+-](?:\d*\.)?\d+(?:[eE][+-]?\d+)?\Z)[=+\-@].", re.DOTALL)
_SIGN_FIRST = re.compile(r"\0['\s]*[=+\-@]")


def may_hold_formula(cells: str) -> bool:
    """One quick look at many cells, joined by NULs. If False, none needs escaping."""
    return any(sign in cells for sign in "=+-@") and bool(_SIGN_FIRST.search(f"\0{cells}"))


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text, 1) else text
