"""The choices with which a question's results are looked at."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from urllib.parse import parse_qsl, urlencode

from annotate.listening.table import topics_of
from annotate.studies.models import NAME_LENGTH, Question, Study

MODEL = "model "


@dataclass(frozen=True)
class Viewpoint:
    """Every choice is text, and "" is its default."""

    topic: str = ""
    """For a question that takes several options, the one looked at."""
    rows: str = ""
    """A group, a rater, a pool "A+B", or "model 12" for the predictions of that run."""
    columns: str = ""
    method: str = ""
    cut: str = ""
    split: str = ""
    """A column of the table of raters."""
    everyone: str = ""
    """Not empty to count the excluded raters too."""

    @classmethod
    def from_query(cls, query: Mapping[str, object]) -> "Viewpoint":
        texts = {field.name: str(query.get(field.name) or "") for field in fields(cls)}
        return cls(**{k: v.replace("\0", "").strip()[: 4 * NAME_LENGTH] for k, v in texts.items()})

    @classmethod
    def parse(cls, text: str) -> "Viewpoint":
        return cls.from_query(dict(parse_qsl(text)))

    def __str__(self) -> str:
        return urlencode({name: choice for name, choice in asdict(self).items() if choice})


def usual_viewpoints(study: Study) -> list[tuple[Question, Viewpoint]]:
    """One for each question, or for each option of a question that takes several."""
    return [
        (question, Viewpoint(topic=topic if place else ""))
        for question in study.asked
        for place, topic in enumerate(topics_of(question))
    ]
