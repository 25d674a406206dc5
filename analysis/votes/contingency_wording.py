"""What a contingency table says, in sentences that claim no more than its tests allow."""

from analysis.errors import listed
from analysis.votes.crosstab import Contingency, Leaning
from analysis.votes.scale import Scale
from analysis.votes.wording import counted, p_text, units_sentence, with_interval

_LEVEL = 0.05


def contingency_sentences(result: Contingency, scale: Scale) -> tuple[str, ...]:
    same = int(result.table.trace())
    label = "band of the scale" if scale.measured else "median" if scale.ordered else "label"
    sentences = [
        f"“{result.rows}” and “{result.columns}” have the same {label} on {same:,} of "
        f"{counted(result.clips, 'clip')}: {with_interval(result.percent_agreement, '.0%')}.",
        _kappa(result, scale),
    ]
    if result.leaning:
        sentences.append(_leaning(result, result.leaning, scale))
    elif result.bowker_p is not None and same < result.clips:
        verdict = (
            "run one way more than chance explains"
            if result.bowker_p < _LEVEL
            else ("may well run both ways equally")
        )
        sentences.append(
            f"Their disagreements {verdict} (Bowker's test, {p_text(result.bowker_p)})."
        )
    if result.ties:
        without = result.cohen_kappa_without_ties
        kappa = (
            "" if without.value is None else f" Without ties, kappa is {with_interval(without)}."
        )
        sentences.append(
            f"A side's votes tie on {counted(result.ties, 'clip')}. Ties have their own row and "
            f"column, and are left out of the test.{kappa}"
        )
    sentences += units_sentence(result.clips, result.performers)
    if not result.independent:
        sentences.append(
            f"The two sides are not independent: both have {listed(result.shared_raters, most=3)} "
            "among their raters, which raises the agreement."
        )
    if result.unpaired:
        sentences.append(
            f"Left out {counted(result.unpaired, 'clip')} that only one side labelled."
        )
    return tuple(sentences)


def _kappa(result: Contingency, scale: Scale) -> str:
    name, kappa = "Cohen's kappa", result.cohen_kappa
    if scale.ordered:
        name, kappa = "Weighted kappa, which credits near misses,", result.weighted_kappa
    if kappa.value is None:
        return f"Kappa is undefined. {kappa.reason}"
    sentence = f"{name} is {with_interval(kappa)}, where 0 is chance and 1 is full agreement"
    if kappa.low is None or kappa.high is None:
        return f"{sentence}. {kappa.reason}"
    return sentence + (", so chance is not ruled out." if kappa.low <= 0 <= kappa.high else ".")


def _leaning(result: Contingency, leaning: Leaning, scale: Scale) -> str:
    does = f"says “{leaning.toward}”"
    if scale.ordered:
        does = "rates lower" if scale.numeric else f"is nearer to “{leaning.toward}”"
    counts = (
        f"Where they differ, “{result.rows}” {does} on {counted(leaning.rows, 'clip')} and "
        f"“{result.columns}” on {leaning.columns:,}."
    )
    test = "sign test" if result.mcnemar_p is None else "exact McNemar test"
    if result.performers is not None:
        test += " by performer"
        counts += f" Those clips come from {counted(leaning.units, 'performer')}."
    test += f", {p_text(leaning.p)}"
    if leaning.p >= _LEVEL:
        claim = "is stricter" if leaning.harsh else "leans that way"
        return f"{counts} That could be chance ({test}), so it does not show that either {claim}."
    claim = "is the stricter" if leaning.harsh else f"leans more to “{leaning.toward}”"
    return f"{counts} That is more than chance explains ({test}): “{leaning.side}” {claim}."
