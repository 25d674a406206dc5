import pandas as pd
import pytest

from analysis.votes.selection import select_votes


@pytest.fixture(scope="session")
def panel():
    """Votes from each rater's answers, one character a clip, with "." for a clip not heard.

    A rater whose name starts with "e" is an expert if `grouped`.
    """

    def make(answers, *, grouped=False, **selection):
        rows = [
            (clip, rater, label, ("expert" if rater[0] == "e" else "volunteer") * grouped)
            for rater, labels in answers.items()
            for clip, label in enumerate(labels)
            if label != "."
        ]
        frame = pd.DataFrame(rows, columns=["clip", "rater", "label", "group"])
        return select_votes(frame, **selection)

    return make
