"""The look that all figures share, without pyplot and without touching global settings.

A figure is small and its type large, so that it can be read at the width of a phone or of one
column of a paper. Figures may be drawn on several threads at once.
"""

import io
import textwrap
import threading
import warnings
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.text import Text

from analysis.errors import EarpanelError

ACCENT = "#0f766e"
CONTRAST = "#b45309"  # for a second series or a fault; distinct from the accent in colour blindness
INK = "#1f2937"
MUTED = "#6b7280"
GRID = "#e5e7eb"
SHADES = LinearSegmentedColormap.from_list("earpanel", ["#f4faf9", ACCENT])

MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}

_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SAVING = threading.Lock()


class _LiteralFigure(Figure):
    """Draws every text as it is written: "$5 or $6" is no formula."""

    def draw(self, renderer: Any) -> None:
        for text in self.findobj(Text):
            text.set_parse_math(False)
        super().draw(renderer)


def new_figure(*, width: float = 4.4, height: float = 3.2) -> Figure:
    """An empty figure, in inches. Beyond a width of about 5 its text is too small on a phone."""
    return _LiteralFigure(figsize=(width, height), layout="constrained", facecolor="white")


def new_axes(*, width: float = 4.4, height: float = 3.2) -> tuple[Figure, Axes]:
    figure = new_figure(width=width, height=height)
    return figure, style_axes(figure.add_subplot())


def style_axes(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(MUTED)
    axes.tick_params(color=MUTED, labelcolor=INK, length=3)
    axes.xaxis.label.set_color(INK)
    axes.yaxis.label.set_color(INK)
    axes.set_prop_cycle(color=[ACCENT, CONTRAST, MUTED, INK])
    axes.set_axisbelow(True)
    return axes


def fitted(text: str, *, width: int = 16, lines: int = 2) -> str:
    """A user's label, wrapped and cut so that it cannot crowd out the plot."""
    return "\n".join(textwrap.wrap(text, width, max_lines=lines, placeholder="…"))


def short_name(name: str, *, width: int = 14) -> str:
    """A name without its middle, if it is too long: numbered names differ only at their end."""
    return name if len(name) <= width else f"{name[: width // 3]}…{name[width // 3 + 1 - width :]}"


def render(figure: Figure, extension: str) -> bytes:
    """The figure as svg, pdf or png. The same figure always gives the same bytes."""
    if extension not in MEDIA_TYPES:
        raise EarpanelError(
            f"A figure cannot be saved as “{extension}”. Use one of: {', '.join(MEDIA_TYPES)}."
        )
    content = io.BytesIO()
    # Journals refuse Type 3 fonts, which are the default.
    settings: Any = {"svg.hashsalt": "earpanel", "pdf.fonttype": 42}
    with _SAVING, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(content, format=extension, dpi=300, metadata=_UNDATED.get(extension))
    return content.getvalue()
