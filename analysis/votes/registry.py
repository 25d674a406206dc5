"""Every agreement coefficient: its name, its title, its meaning, and where it applies."""

from collections.abc import Callable

from analysis.estimate import Estimate
from analysis.votes import coefficients
from analysis.votes.icc import FORMS, intraclass
from analysis.votes.pairs import compare_raters, first_votes
from analysis.votes.table import Votes

COEFFICIENTS = {
    "krippendorff_alpha": (
        "Krippendorff's alpha",
        "Agreement beyond chance, from 0 (chance) to 1 (full); on a scale, near misses count.",
    ),
    "percent_agreement": (
        "Percent agreement",
        "The share of pairs of votes on one clip that are the same, chance included.",
    ),
    "fleiss_kappa": (
        "Fleiss' kappa",
        "Exact agreement beyond what the labels' frequencies would give by chance.",
    ),
    "gwet_ac1": (
        "Gwet's AC1",
        "Exact agreement beyond guessing; unlike kappa, it stays high when one label is common.",
    ),
    "gwet_ac2": ("Gwet's AC2", "AC1 for a scale, with near misses credited by quadratic weights."),
    "cohen_kappa": (
        "Cohen's kappa",
        "Two raters' exact agreement beyond what each one's habits would give by chance.",
    ),
    "weighted_kappa": (
        "Weighted kappa",
        "Cohen's kappa for a scale, with near misses credited by quadratic weights.",
    ),
    "icc_1_1": ("ICC(1,1)", "The reliability of one vote, if each clip has raters of its own."),
    "icc_2_1": ("ICC(2,1)", "The reliability of one vote, with a rater's strictness as error."),
    "icc_3_1": ("ICC(3,1)", "The reliability of one vote, with each rater's strictness removed."),
    "icc_1_k": ("ICC(1,k)", "The reliability of a clip's mean, if each has raters of its own."),
    "icc_2_k": ("ICC(2,k)", "The reliability of a clip's mean, with strictness as error."),
    "icc_3_k": ("ICC(3,k)", "The reliability of a clip's mean, with strictness removed."),
}
"""The title and the meaning of each coefficient, by its name."""

_EXACT = ("percent_agreement", "fleiss_kappa", "gwet_ac1", "gwet_ac2", "cohen_kappa")
_ORDERED = ("gwet_ac2", "weighted_kappa", *FORMS)
_OF_MANY: dict[str, Callable[[Votes], Estimate]] = {
    "krippendorff_alpha": coefficients.krippendorff_alpha,
    "percent_agreement": coefficients.percent_agreement,
    "fleiss_kappa": coefficients.fleiss_kappa,
    "gwet_ac1": coefficients.gwet_ac1,
    "gwet_ac2": coefficients.gwet_ac2,
}
_OF_TWO = ("cohen_kappa", "weighted_kappa")


def inapplicable(votes: Votes) -> dict[str, str]:
    """The coefficients that are not meant for votes like these, and why."""
    reasons: dict[str, str] = {}
    if len(votes.raters) != 2:
        reasons |= dict.fromkeys(_OF_TWO, "It is for exactly two raters: see the pairs of raters.")
    if votes.scale.continuous:
        reasons |= dict.fromkeys(_EXACT, "It is for categories, and these are measurements.")
    if not votes.scale.ordered:
        reasons |= dict.fromkeys(_ORDERED, "It is for a scale, and these labels have no order.")
    return reasons


def all_coefficients(votes: Votes) -> dict[str, Estimate]:
    found = {name: Estimate(None, reason=why) for name, why in inapplicable(votes).items()}
    if votes.scale.ordered:
        found |= intraclass(votes)
    if len(votes.raters) == 2:
        found = compare_raters(votes, *(first_votes(votes, rater) for rater in (0, 1)))[1] | found
    found |= {name: compute(votes) for name, compute in _OF_MANY.items() if name not in found}
    return {name: found[name] for name in COEFFICIENTS}
