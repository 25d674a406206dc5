"""The one folder that holds a site's state."""

import os
from pathlib import Path

import platformdirs

SETTINGS_FILE = "settings.env"
DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def location() -> Path:
    chosen = os.environ.get("EARPANEL_HOME")
    return Path(chosen or platformdirs.user_data_dir("earpanel")).expanduser().resolve()


def remember_address(address: str) -> None:
    """Note where the site is served, so that other commands print links that work."""
    (location() / "address").write_text(address)


def last_address() -> str:
    path = location() / "address"
    return path.read_text() if path.exists() else DEFAULT_ADDRESS
