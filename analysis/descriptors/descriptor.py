"""One entry of the catalogue."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

METHOD_VERSION = 1
"""Raised whenever the same take could get other contours, notes or descriptors than before."""

FAMILIES = {
    "tuning": "Morelli",
    "performance": "Gururani et al.",
    "score": "Gururani et al.",
    "intonation": "Earpanel",
    "timbre": "Earpanel",
}
"""Each family, or set, of descriptors with its source."""


@dataclass(frozen=True)
class Descriptor:
    """`better` is the direction that is better by definition, where one is.

    A descriptor that is not `about_quality` gives context, and models leave it out by default.
    """

    family: str
    name: str
    unit: str
    meaning: str
    better: Literal["lower", "higher"] | None = None
    _: KW_ONLY
    needs_score: bool = False
    needs_audio: bool = False
    about_quality: bool = True
    version: int = METHOD_VERSION

    @property
    def source(self) -> str:
        return FAMILIES[self.family]

    @property
    def help(self) -> str:
        """For a column's help and the codebook."""
        return f"{self.meaning} Unit: {self.unit}. Source: {self.source.rstrip('.')}."
