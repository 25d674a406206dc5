"""The simulation on which the default recipe was chosen. It uses no real data.

Each simulated performer has a skill. Fifteen descriptors follow it, some closely and some not at
all, with the performer's own habits and each clip's noise on top. Models are scored on 1,000 new
performers.
"""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from analysis.learning.fitting import fit_scaled
from analysis.learning.learners.linear import logistic, ridge
from analysis.learning.learners.trees import forest
from analysis.learning.metrics import balanced_accuracy, spearman
from analysis.learning.scaling import FURTHEST, fit_scaling, fit_standardising
from benchmarks.measuring import print_table

WORLDS, DESCRIPTORS, NEW_PERFORMERS = 100, 15, 1000


def world(random, shape, studied):
    """Descriptors, ratings and performers: those of a study, then those of new performers."""
    loading = random.random(DESCRIPTORS) * (random.random(DESCRIPTORS) < random.uniform(0.4, 1))
    habits, tails = random.uniform(0.2, 0.8, DESCRIPTORS), random.uniform(0.01, 1, DESCRIPTORS)
    shared = 0.35 * random.normal(size=(4, DESCRIPTORS))
    for count, each in (studied, (NEW_PERFORMERS, 1)):
        who, skill = np.repeat(np.arange(count), each), random.normal(size=count)
        x = (skill[:, None] * loading + habits * random.normal(size=(count, DESCRIPTORS)))[who]
        x += random.normal(size=(len(who), 4)) @ shared + 0.5 * random.normal(size=x.shape)
        ratings = (skill + 0.3 * random.normal(size=count))[who]
        if shape == "two clusters":
            ratings = np.sign(ratings - 0.6)
            x[:, 0] = 3 * ratings + random.normal(size=len(who))
        yield np.exp(tails * x) if shape == "long tails" else x + 10, ratings, who


def standardised(x):
    standardise = fit_standardising(x)
    return lambda rows: standardise(rows).clip(-FURTHEST, FURTHEST)


def normal_scores(x):
    ordered = np.sort(x.T)
    return lambda rows: np.column_stack(
        [
            ndtri((np.searchsorted(known, new) + 0.5) / (len(known) + 1))
            for known, new in zip(ordered, rows.T, strict=True)
        ]
    )


def linear(training):
    return (ridge if training.y.shape[1] == 1 else logistic)(training)


def penalised(factor):
    def learner(training):
        predict = linear(replace(training, x=training.x / factor**0.5))
        return lambda rows: predict(rows / factor**0.5)

    return learner


def with_noise(x):
    """As when 55 more descriptors, which say nothing about skill, are offered."""
    scale, random = fit_scaling(x), np.random.default_rng(0)
    return lambda rows: np.hstack([scale(rows), random.normal(size=(len(rows), 55))])


RECIPES = {
    "default": (fit_scaling, linear),
    "tails left as they are": (standardised, linear),
    "normal scores of ranks": (normal_scores, linear),
    "penalty × 4": (fit_scaling, penalised(4)),
    "penalty ÷ 4": (fit_scaling, penalised(1 / 4)),
    "forest": (fit_scaling, forest),
    "55 useless descriptors more": (with_noise, linear),
}
STUDIES = {
    "Long tails, 10 × 8": ("long tails", (10, 8), False),
    "The same, a scale": ("long tails", (10, 8), True),
    "Long tails, 200 × 1": ("long tails", (200, 1), False),
    "Symmetric, 10 × 8": ("symmetric", (10, 8), False),
    "Two clusters, 10 × 8": ("two clusters", (10, 8), False),
}


def mean_scores(shape, studied, scale):
    random, scores = np.random.default_rng(0), []
    while len(scores) < WORLDS:
        (x, ratings, who), (new, truth, _) = world(random, shape, studied)
        if len(np.unique(ratings > 0)) < 2:
            continue
        y = ratings[:, None] if scale else np.eye(2)[(ratings > 0) * 1]
        metric, truth = (spearman, truth) if scale else (balanced_accuracy, (truth > 0) * 1)
        scores.append([])
        for fit_transform, learner in RECIPES.values():
            transform = fit_transform(x)
            said = fit_scaled(learner, transform(x), y, who, 0)(transform(new))
            scores[-1].append(metric(truth, said, np.ones((1, len(truth))))[0])
    return np.nanmean(scores, axis=0)


def main():
    columns = [mean_scores(*study) for study in STUDIES.values()]
    print_table(
        f"Simulated: mean balanced accuracy, or Spearman, in {WORLDS} studies (performers × clips)",
        ["Recipe", *STUDIES],
        zip(RECIPES, *(column.tolist() for column in columns), strict=True),
    )


if __name__ == "__main__":
    main()
