"""How often the 95% intervals of the agreement coefficients hold the truth, by simulation."""

from dataclasses import dataclass

import pandas as pd

from analysis.votes.registry import COEFFICIENTS, all_coefficients
from analysis.votes.selection import select_votes
from benchmarks.measuring import print_table
from benchmarks.simulated_votes import simulated_votes


@dataclass(frozen=True)
class Design:
    kind: str
    clips: int
    raters: int
    per_clip: int
    performers: int | None = None
    noise: float = 0.8
    pass_mark: float = -0.3


DESIGNS = [
    Design("choice", 176, 9, 9),
    Design("choice", 20, 3, 3),
    Design("choice", 30, 2, 2, noise=0.2),
    Design("choice", 40, 2, 2, noise=1, pass_mark=-2),
    Design("scale", 40, 2, 2),
    Design("scale", 200, 50, 3),
    Design("scale", 80, 5, 5, performers=10),
    Design("slider", 30, 10, 5),
]


def coverage(design: Design, *, studies: int) -> pd.Series:
    """By coefficient, the share of intervals that hold its value in a study of 30,000 clips.

    The raters have no bias, since the intervals are about these raters on other clips.
    """

    def study(clips: int, performers: int | None, seed: int) -> dict:
        frame = simulated_votes(
            *(clips, design.raters, design.per_clip),
            kind=design.kind,
            performers=performers,
            noise=design.noise,
            bias=0,
            pass_mark=design.pass_mark,
            seed=seed,
        )
        options = list("12345") if design.kind == "scale" else None
        return all_coefficients(select_votes(frame, options=options))

    truth = study(30_000, None, seed=studies)
    held = [
        {
            name: estimate.low <= truth[name].value <= estimate.high
            for name, estimate in study(design.clips, design.performers, seed).items()
            if estimate.low is not None
        }
        for seed in range(studies)
    ]
    return pd.DataFrame(held).astype(float).mean()


if __name__ == "__main__":
    shares = pd.concat([coverage(design, studies=1000) for design in DESIGNS], axis=1)
    print_table(
        "Per cent of 1,000 simulated studies whose interval holds the truth",
        [
            "Answer, clips × votes (raters)",
            *(
                f"{d.kind}, {d.clips} × {d.per_clip} ({d.raters})"
                + (f", {d.performers} performers" if d.performers else "")
                for d in DESIGNS
            ),
        ],
        [
            [title, *("" if pd.isna(share) else 100 * share for share in shares.loc[name])]
            for name, (title, _) in COEFFICIENTS.items()
        ],
    )
