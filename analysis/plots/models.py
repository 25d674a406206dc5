"""The figures that a stored report has, by name."""

from collections.abc import Callable

from matplotlib.figure import Figure

from analysis.errors import EarpanelError
from analysis.plots import importance, mistakes, scores
from analysis.plots.scores import Record

_Figures = dict[str, tuple[str, Callable[[Record], Figure]]]


def figure_titles(record: Record) -> dict[str, str]:
    """Each figure's title by its name, the main one first. `record` is a report's `to_dict()`."""
    return {name: title for name, (title, _) in _figures(record).items()}


def draw(record: Record, name: str) -> Figure:
    figures = _figures(record)
    if name not in figures:
        raise EarpanelError(f"There is no figure “{name}”, only {', '.join(figures)}.")
    return figures[name][1](record)


def _figures(record: Record) -> _Figures:
    figures: _Figures = {}
    match record["experiment"]:
        case "compare":
            figures["matrix"] = "Each model against each group's labels", scores.matrix_figure
            figures["curve"] = "Model quality against votes a clip", scores.curve_figure
            figures["reliance"] = "What each model relies on", importance.reliance_figure
        case "evaluate":
            figures["results"] = "Cross-validated scores", scores.results_figure
            if record["data"]["classes"]:
                figures["confusion"] = "Confusion matrix", mistakes.confusion_figure
                figures["roc"] = "ROC curve", mistakes.roc_figure
            else:
                figures["predictions"] = "Predicted against rated", mistakes.predictions_figure
            if record["hard_clips"]:
                figures["hard_clips"] = "Mistaken and contested clips", mistakes.hard_clips_figure
        case "explain":
            figures["ranking"] = "The strongest descriptors", importance.ranking_figure
            figures["subsets"] = "Subsets, on unheard clips", scores.subsets_figure
            if record["forward_selection"]:
                figures["forward_selection"] = (
                    "Forward selection",
                    importance.forward_selection_figure,
                )
        case "search":
            figures["scores"] = "The winner's score, corrected and as picked", scores.search_figure
    return figures
