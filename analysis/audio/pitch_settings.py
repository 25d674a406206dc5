"""What a study, a clip table or a command may choose about pitch tracking."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from analysis.errors import EarpanelError

RANGES = {"swift-f0": (46.875, 2093.75), "pyin": (30.0, 4200.0)}
"""Each method, with the lowest and highest pitch in Hz that it can find."""


@dataclass(frozen=True)
class PitchSettings:
    """The tracker, the range in Hz to search, and the confidence (0 to 1) that starts a pitch."""

    method: str = "swift-f0"
    min_hz: float = 47.0
    max_hz: float = 2093.0
    voicing: float = 0.6

    def __post_init__(self) -> None:
        if not isinstance(self.method, str) or self.method not in RANGES:
            raise EarpanelError(
                f"The pitch method is {self.method!r}; choose from {', '.join(RANGES)}."
            )
        for name in ("min_hz", "max_hz", "voicing"):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, int | float):
                raise EarpanelError(f"The pitch setting {name} is {value!r}; give a number.")
            object.__setattr__(self, name, float(value))  # 80 and 80.0 must be one cache key
        lowest, highest = RANGES[self.method]
        if not lowest <= self.min_hz <= self.max_hz / 1.25 <= highest / 1.25:
            reach = "; ".join(f"{name} {low:g}–{high:g} Hz" for name, (low, high) in RANGES.items())
            raise EarpanelError(
                f"The pitch range is {self.min_hz:g} to {self.max_hz:g} Hz. It must rise by at "
                f"least a major third and lie within the method's reach ({reach})."
            )
        if not 0 < self.voicing < 1:
            raise EarpanelError(f"The voicing is {self.voicing:g}; give a number between 0 and 1.")

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "PitchSettings":
        """Settings that are left out keep their defaults."""
        return cls().updated(values)

    def updated(self, values: Mapping[str, Any]) -> "PitchSettings":
        """These settings with some replaced, as a clip's replace its study's."""
        names = [field.name for field in fields(self)]
        if unknown := [name for name in values if name not in names]:
            raise EarpanelError(
                f"There is no pitch setting {unknown[0]!r}; choose from {', '.join(names)}."
            )
        return replace(self, **values)


DEFAULT_PITCH = PitchSettings()
