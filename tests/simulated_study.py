"""Simulated descriptors and votes whose truth is known."""

import numpy as np
import pandas as pd

from analysis.votes.selection import select_votes


def simulate(*, performers=30, each=2, cuts=(0,), crowd_hears="pitch", seed=0):
    """A table of descriptors and one of votes. Three experts rate `pitch`, and five volunteers
    rate `crowd_hears`. `cuts` divide the ratings into classes; None leaves them numbers."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(performers), each)
    traits = pd.DataFrame(random.normal(size=(performers, 4))[who])
    traits.columns = ["pitch", "tone", "noise_1", "noise_2"]
    table = traits + 0.1 * random.normal(size=traits.shape)
    table.insert(0, "clip", [f"clip{number:03}" for number in range(len(who))])
    table.insert(1, "performer", [f"singer{number}" for number in who])
    panels = []
    for group, raters, trait, error in (
        ("expert", 3, "pitch", 0.1),
        ("crowd", 5, crowd_hears, 0.6),
    ):
        for rater in range(raters):
            heard = traits[trait] + error * random.normal(size=len(who))
            label = (
                heard.round(2)
                if cuts is None
                else np.array(["bad", "good", "superb"])[np.searchsorted(cuts, heard)]
            )
            panels.append(table[["clip"]].assign(rater=f"{group}{rater}", group=group, label=label))
    return table, pd.concat(panels, ignore_index=True)


def study(**design):
    table, votes = simulate(**design)
    return table, select_votes(votes)


def labelled(table, labels):
    """The votes of one rater."""
    return select_votes(table[["clip"]].assign(rater="one", group="expert", label=labels))
