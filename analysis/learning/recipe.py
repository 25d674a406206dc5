"""Every choice that an experiment depends on, besides its data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from analysis.errors import EarpanelError

LABELS = ("majority", "weighted", "soft")
TASKS = ("auto", "classes", "scale")
UNGROUPED = "none"
LIMITS = {"folds": (2, 1000), "repeats": (1, 1000), "seed": (0, 2**32 - 1)}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    classifiers: tuple[str, ...] = ()
    """Classifiers or regressors by name, `thesis` or `all`. Only `evaluate` takes more than one."""
    descriptors: tuple[str, ...] = ()
    """Names of columns or of sets, patterns such as `outline_*`, or `all`."""
    labels: str = "majority"
    task: str = "auto"
    """`auto` takes three or more ordered numbers for a scale, unless a chosen learner only
    classifies."""
    group_by: str | None = None
    """The column whose clips stay in one fold, or `none`. By default `performer`, if known."""
    folds: int = 10
    repeats: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("classifiers", "descriptors"):
            given = getattr(self, name) or ()
            listed = [given] if isinstance(given, str) else given
            object.__setattr__(self, name, tuple(str(item) for item in listed))
        for name, allowed in (("labels", LABELS), ("task", TASKS)):
            if (given := getattr(self, name)) not in allowed:
                raise EarpanelError(f"{name} must be one of {', '.join(allowed)}, not {given!r}")
        for name, (least, most) in LIMITS.items():
            if not isinstance(given := getattr(self, name), int) or not least <= given <= most:
                raise EarpanelError(
                    f"{name} must be a whole number from {least} to {most}, not {given!r}"
                )

    def to_dict(self) -> dict[str, Any]:
        return {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self).items()}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> "Recipe":
        known = [field.name for field in fields(cls)]
        if unknown := sorted(set(record) - set(known)):
            raise EarpanelError(f"a recipe has no {unknown[0]!r}; it has {', '.join(known)}")
        return cls(**record)


DEFAULT_RECIPE = Recipe()
