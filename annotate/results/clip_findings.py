"""What a report knows about each clip, by which clips are sorted and picked to be played."""

from contextlib import suppress
from typing import Any

import pandas as pd

from analysis.errors import EarpanelError
from analysis.files.plain import plain
from analysis.votes.by_clip import disagreement, positions
from analysis.votes.consensus import consensus
from annotate.results.evidence import Evidence
from annotate.results.findings import consensus_method, crossed
from annotate.results.layout import GRID_STEPS


def clip_findings(evidence: Evidence) -> dict[str, Any]:
    """`names`, and in the same order each clip's `disagreement`, `labels`, `cell` and `point`.

    A cell is "row-column" of the contingency table. A point is "x-y", each from 0 to `GRID_STEPS`.
    """
    votes = evidence.votes
    clips = pd.DataFrame({"disagreement": disagreement(votes).round(3)})
    found: dict[str, Any] = {"names": clips.index.tolist(), "labels": []}
    for group in votes.group_names:
        table = consensus(votes.of(group), method=consensus_method(evidence)).table.set_index(
            "clip"
        )
        labels = table["label"].round(2) if table["label"].dtype == float else table["label"]
        labels = labels.astype(object).where(~table["tied"], "tie")
        found["labels"].append([group, labels.reindex(clips.index).tolist()])
    with suppress(EarpanelError):
        table = crossed(evidence)
        place = {label: str(index) for index, label in enumerate(table.labels)}
        cells = table.by_clip.set_index("clip")
        clips["cell"] = cells["row"].map(place) + "-" + cells["column"].map(place)
        if votes.scale.ordered or len(votes.scale.options) == 2:
            sides = {side: positions(votes.of(side)) for side in (table.columns, table.rows)}
            steps = (pd.DataFrame(sides).dropna() * GRID_STEPS).round().astype(int).astype(str)
            clips["point"] = steps[table.columns] + "-" + steps[table.rows]
            options = votes.scale.options
            found["axis"] = (
                {"what": "mean", "low": options[0], "high": options[-1]}
                if votes.scale.ordered
                else {"what": f"votes for “{options[0]}”", "low": "0%", "high": "100%"}
            )
    return plain(found | {name: column.tolist() for name, column in clips.items()})
