"""The one folder that holds a site's state."""

import os
import re
from pathlib import Path

import platformdirs

SETTINGS_FILE = "settings.env"
DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def location() -> Path:
    chosen = os.environ.get("EARPANEL_HOME")
    return Path(chosen or platformdirs.user_data_dir("earpanel")).expanduser().resolve()


def settings_text() -> str:
    """A line that was skipped could leave the site on another database, so none is."""
    path = location() / SETTINGS_FILE
    text = path.read_text("utf-8-sig") if path.exists() else ""
    for number, line in enumerate(text.splitlines(), 1):
        if not re.fullmatch(r"\s*|#.*|(export )?\w+=.*", line):
            raise ValueError(f"line {number} should be NAME=value, with no spaces around NAME.")
    return text


def remember_address(address: str) -> None:
    """Note where the site is served, so that other commands print links that work."""
    (location() / "address").write_text(address)


def last_address() -> str:
    path = location() / "address"
    return path.read_text() if path.exists() else DEFAULT_ADDRESS
