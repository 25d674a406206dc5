"""Which question a request is about, and the way in which it looks at the results."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import Http404, HttpRequest

from annotate.listening.table import topics_of
from annotate.results.models import Report
from annotate.results.reports import report_on
from annotate.results.viewpoint import Viewpoint, usual_viewpoints
from annotate.studies.models import Question, Study


@dataclass(frozen=True)
class Focus:
    question: Question
    viewpoint: Viewpoint

    @classmethod
    def every(cls, study: Study) -> list["Focus"]:
        return [cls(*each) for each in usual_viewpoints(study)]

    @property
    def topic(self) -> str:
        return self.viewpoint.topic or topics_of(self.question)[0]

    @property
    def query(self) -> str:
        """What an address carries to keep this focus."""
        return "&".join(
            filter(None, [urlencode({"question": self.question.name}), str(self.viewpoint)])
        )

    def report(self, *, wait: bool = True) -> Report:
        patience = settings.PAGE_PATIENCE_SECONDS if wait else 0
        return report_on(self.question, self.viewpoint, patience=patience)

    def others(self) -> list[dict[str, Any]]:
        """Every topic of the study, for a row of links; none if this is the only one."""
        foci = Focus.every(self.question.study)
        links = [
            {"title": f.topic, "query": f.query, "current": f.topic == self.topic} for f in foci
        ]
        return links if len(links) > 1 else []


def focus_of(request: HttpRequest, study: Study) -> Focus:
    """By default the first question, seen in the usual way."""
    name = request.GET.get("question")
    question = next((each for each in study.asked if name in (None, "", each.name)), None)
    viewpoint = Viewpoint.from_query(request.GET)
    if question is None or viewpoint.topic not in ("", *topics_of(question)):
        raise Http404("There is no such question.")
    if viewpoint.topic == topics_of(question)[0]:
        viewpoint = replace(viewpoint, topic="")
    return Focus(question, viewpoint)
