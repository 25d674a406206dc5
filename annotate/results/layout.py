"""What a question's page, and its part of the saved report, is drawn from."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from annotate.results.display import shown
from annotate.results.models import Report, Run
from annotate.results.records import read_record
from annotate.results.run_wording import labels_learnt

GRID_STEPS = 20
_PLOT = 240
_SHADES = 4
_ROOMY_LABELS = 4
_FINDING_SENTENCES = 3
# The models are shown after these, and before the rest.
_LEADING = ("agreement", "contingency", "scores", "answers")


FigureUrl = Callable[[str], str]


def laid_out(report: Report, *, most_rows: int, figure_url: FigureUrl) -> dict[str, Any]:
    sections = {each["name"]: _shown(each, most_rows, figure_url) for each in report.sections}
    agreement, crossed = (sections.get(name, {}).get("data") for name in _LEADING[:2])
    return {
        "finding": _take_finding(sections),
        "no_table": sections.get("contingency", {}).get("missing"),
        "leading": [section for name, section in sections.items() if name in _LEADING],
        "further": [section for name, section in sections.items() if name not in _LEADING],
        "alphas": _alphas(agreement) if agreement else [],
        "crossed": _cells(crossed) if crossed else None,
        "points": _points(report.clips),
    }


def run_laid_out(run: Run, *, most_rows: int, figure_url: FigureUrl) -> dict[str, Any]:
    result = read_record(run.result)
    more = {"figures": run.figures, "learnt": labels_learnt(run, result)}
    return _shown(result | more, most_rows, figure_url)


def _shown(part: dict[str, Any], most_rows: int, figure_url: FigureUrl) -> dict[str, Any]:
    return part | {
        "tables": [shown(t, most=most_rows) for t in part.get("tables", []) if t["rows"]],
        "figures": [each | {"url": figure_url(each["name"])} for each in part.get("figures", [])],
    }


def _take_finding(sections: Mapping[str, Any]) -> list[str]:
    """Moves up a comparison's finding, or the first sentences of the table or first section."""
    scores = sections.get("scores", {})
    if finding := scores.get("data", {}).get("finding"):
        scores["sentences"] = [each for each in scores["sentences"] if each not in finding]
        return finding
    for name in ("contingency", *_LEADING):
        if sentences := sections.get(name, {}).get("sentences"):
            # That two sides share raters is said last, and must not be parted from the rest.
            count = _FINDING_SENTENCES if sections[name]["data"].get("independent", True) else None
            sections[name]["sentences"] = sentences[count:] if count else []
            return sentences[:count]
    return []


def _alphas(agreement: Mapping[str, Any]) -> list[dict[str, Any]]:
    panels = [*sorted(agreement["groups"].items()), ("All raters", agreement)]
    return [{"name": name, **panel["coefficients"]["krippendorff_alpha"]} for name, panel in panels]


def _cells(crossed: Mapping[str, Any]) -> dict[str, Any]:
    most = max(map(max, crossed["table"]))
    grid = [
        {
            "label": crossed["labels"][row],
            "total": crossed["row_totals"][row],
            "cells": [
                {
                    "count": count,
                    "share": f"{count / crossed['clips']:.0%}",
                    "key": f"{row}-{column}",
                    "column": crossed["labels"][column],
                    "shade": math.ceil(_SHADES * count / most),
                    "agrees": row == column,
                }
                for column, count in enumerate(counts)
            ],
        }
        for row, counts in enumerate(crossed["table"])
    ]
    return {**crossed, "grid": grid, "dense": len(grid) > _ROOMY_LABELS}


def _points(clips: Mapping[str, Any]) -> dict[str, Any] | None:
    """Clips that fall on one spot make one point, whose area follows their number."""
    counts = Counter(filter(None, clips.get("point", ())))
    if not counts:
        return None
    most, marks = max(counts.values()), []
    for key, count in counts.most_common():
        x, y = (int(step) * _PLOT // GRID_STEPS for step in key.split("-"))
        radius = max(5, round(min(16, 5 * most**0.5) * math.sqrt(count / most)))
        marks.append({"key": key, "count": count, "x": x, "y": _PLOT - y, "radius": radius})
    return {"marks": marks, **clips["axis"]}
