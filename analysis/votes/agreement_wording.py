"""What the agreement report says, in sentences that claim no more than its intervals allow."""

import numpy as np

from analysis.estimate import Estimate
from analysis.votes.breakdowns import MOST_GROUPS_COMPARED
from analysis.votes.registry import COEFFICIENTS
from analysis.votes.table import Votes
from analysis.votes.wording import counted, units_sentence, with_interval

RELIABLE, TENTATIVE = 0.8, 0.667
"""Krippendorff's customary bounds for relying on a single rater's votes."""

TABLES = {
    "coefficients": ("Agreement", "How far raters give a clip the same answer."),
    "groups": ("Within each group", "How far the raters of one group agree with each other."),
    "between-groups": (
        "Between groups",
        "How far two groups' majorities (on a scale, medians) agree, on the clips they share.",
    ),
    "categories": ("By label", "Which labels raters agree on, each set against all the others."),
    "pairs": ("Pairs of raters", "How far two raters agree, on the clips that both heard."),
    "repeats": ("On repeats", "How far raters agree with themselves on hearing a clip again."),
}
HELP = {name: meaning for name, (_, meaning) in COEFFICIENTS.items()} | {
    "low": "The lower end of the 95% interval.",
    "high": "The upper end of the 95% interval.",
    "meaning": "What the coefficient measures, or why a value or an interval is missing.",
    "clips": "The clips that both have labelled.",
    "share": "The label's share of all votes.",
    "specific_agreement": "When one rater chooses the label, how often another does too.",
}


def overall(votes: Votes, coefficients: dict[str, Estimate]) -> list[str]:
    alpha, same = coefficients["krippendorff_alpha"], coefficients["percent_agreement"]
    clips, groups = len(votes.clips), votes.group_names
    pooled = f", of {len(groups)} groups taken together," if groups[1:] else ""
    sentences = [
        f"{counted(len(votes.raters), 'rater')}{pooled} gave {counted(len(votes), 'vote')} on "
        f"{counted(clips, 'clip')}."
    ]
    if alpha.value is None:
        sentences.append(f"Krippendorff's alpha is undefined. {alpha.reason}")
    else:
        sentences.append(
            f"Krippendorff's alpha ({votes.scale.level}) is {with_interval(alpha)}, where 0 is "
            f"chance and 1 is full agreement. {_verdict(alpha)}"
        )
    if same.value is not None:
        sentences.append(
            f"Of the pairs of votes on a clip, {with_interval(same, '.0%')} are the same."
        )
    if (mean := coefficients["icc_2_k"]).value is not None:
        sentences.append(f"A clip's mean has a reliability, ICC(2,k), of {with_interval(mean)}.")
    if votes.hearing[-1] + 1 < len(votes):
        sentences.append("A rater's repeats count as further votes, which raises the agreement.")
    return sentences + units_sentence(clips, votes.count_performers(np.arange(clips)))


def of_group(name: str, raters: int, coefficients: dict[str, Estimate]) -> str:
    alpha = coefficients["krippendorff_alpha"]
    if raters == 1 and alpha.value is None:
        return f"“{name}” has one rater, so there is no agreement within it."
    if alpha.value is None:
        return f"Within “{name}”, alpha is undefined. {alpha.reason}"
    return f"Within “{name}” ({counted(raters, 'rater')}), alpha is {with_interval(alpha)}."


def of_repeats(repeated: int, repeats: dict[str, Estimate]) -> str:
    start = f"On {counted(repeated, 'repeat')}, raters"
    kappa = repeats.get("weighted_kappa")
    if kappa and kappa.value is not None:
        return f"{start} agree with themselves with a weighted kappa of {with_interval(kappa)}."
    if same := repeats.get("percent_agreement"):
        return f"{start} gave the same answer again in {with_interval(same, '.0%')}."
    return f"{start} always gave one and the same value."


def of_limits(votes: Votes, paired_raters: int, most_groups: int) -> list[str]:
    sentences, groups = [], len(votes.group_names)
    if len(votes.raters) > paired_raters > 1:
        sentences.append(f"Pairs are listed for the {paired_raters} raters with most votes.")
    if groups > MOST_GROUPS_COMPARED:
        left = "reported one by one" if groups > most_groups else "compared in pairs"
        sentences.append(f"The {groups:,} groups are too many to be {left}.")
    return sentences


def _verdict(alpha: Estimate) -> str:
    if alpha.low is None or alpha.high is None:
        return alpha.reason or ""
    if alpha.high < 0:
        return "The raters disagree more than chance would make them."
    if alpha.low <= 0:
        return "These votes do not rule out chance."
    if alpha.low >= RELIABLE:
        return f"That is above {RELIABLE}, the customary bound for relying on a single rater."
    if alpha.low >= TENTATIVE:
        return f"That is above {TENTATIVE}, the customary bound for tentative conclusions."
    if alpha.high < TENTATIVE:
        return (
            f"That is more than chance, but below {TENTATIVE}, the customary bound for tentative "
            "conclusions from a single rater: rely on several votes a clip."
        )
    return (
        f"That is more than chance. Whether it reaches {TENTATIVE}, the customary bound for "
        "tentative conclusions from a single rater, these votes cannot tell."
    )
