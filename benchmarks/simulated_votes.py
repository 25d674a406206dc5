"""Votes of simulated raters, for benchmarks and tests."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def simulated_votes(
    clips: int,
    raters: int,
    per_clip: int | None = None,
    *,
    kind: str = "scale",
    experts: int = 0,
    performers: int | None = None,
    noise: float = 0.8,
    bias: float = 0.4,
    pass_mark: float = -0.3,
    seed: int = 0,
) -> pd.DataFrame:
    """Each vote is a clip's merit, plus its rater's bias, plus noise, given as a "choice" (good or
    bad), a "scale" of five steps or a "slider". A performer accounts for half of a clip's merit.
    """
    random = np.random.default_rng(seed)
    per_clip = per_clip or raters
    clip = np.repeat(np.arange(clips), per_clip)
    steps = random.integers(1, raters // per_clip + 1, (clips, per_clip))
    rater = ((random.integers(raters, size=(clips, 1)) + steps.cumsum(axis=1)) % raters).ravel()
    merit = random.normal(size=clips)
    performer = np.arange(clips) % (performers or clips)
    if performers:
        merit = (merit + random.normal(size=performers)[performer]) / np.sqrt(2)
    heard = merit[clip] + random.normal(0, bias, raters)[rater] + random.normal(0, noise, len(clip))
    labels = {
        "choice": lambda: np.where(heard > pass_mark, "good", "bad"),
        "scale": lambda: np.rint(heard + 3).clip(1, 5).astype(int),
        "slider": lambda: (50 + 10 * heard).clip(0, 100).round(4),
    }
    votes = pd.DataFrame({"clip": clip, "rater": rater, "label": labels[kind]()})
    if experts:
        votes["group"] = np.where(rater < experts, "expert", "volunteer")
    if performers:
        votes["performer"] = performer[clip]
    return votes


def simulated_crowd(
    clips: int,
    raters: int,
    per_clip: int,
    *,
    frequencies: Sequence[float] = (1, 1),
    accuracy: tuple[float, float] = (0.6, 0.9),
    guessing: float = 0,
    contrary: float = 0,
    uneven: bool = False,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.Series]:
    """Votes on categories of these `frequencies`, and the true labels. Raters err independently.

    `guessing` and `contrary` are shares of the raters. If `uneven`, a few give most of the votes.
    """
    random, options = np.random.default_rng(seed), len(frequencies)
    truth = random.choice(options, clips, p=np.divide(frequencies, sum(frequencies)))
    skill, standing = random.uniform(*accuracy, raters), np.arange(raters) / raters
    skill[standing < guessing], skill[standing >= 1 - contrary] = 1 / options, 0.1
    eagerness = uneven * np.log(random.pareto(0.8, raters) + 0.05)
    rater = np.argsort(eagerness + random.gumbel(size=(clips, raters)))[:, -per_clip:].ravel()
    clip = np.repeat(np.arange(clips), per_clip)
    miss = (random.random(len(clip)) > skill[rater]) * random.integers(1, options, len(clip))
    votes = pd.DataFrame({"clip": clip, "rater": rater, "label": (truth[clip] + miss) % options})
    return votes, pd.Series(truth.astype(str), np.arange(clips).astype(str))
