"""Descriptors' names as they come back from a spreadsheet."""

from analysis.descriptors.catalogue import Descriptor, look_up
from analysis.files.reading import column_key


def meant_by(heading: str) -> Descriptor | None:
    """The descriptor that a heading such as “Note Error” or “n1” would be taken for."""
    return look_up(column_key(heading)) or look_up(heading.upper())
