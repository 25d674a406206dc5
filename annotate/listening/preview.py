"""A researcher's walk along the rater's path, which stores no vote and takes no place.

The rater and their trials are never saved: what there is of them lives in the researcher's session.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from annotate.listening import lineups, steps
from annotate.listening.answers import Answer, count_answer, labels_of
from annotate.listening.models import Rater, Trial
from annotate.listening.page import most_ratings
from annotate.listening.path import onward
from annotate.listening.standing import OpenTrial, Standing
from annotate.security import new_token
from annotate.studies.models import Group, Study

MOST_AT_ONCE = 5
_SESSION_KEY = "previews"
_KEPT = (
    *("step", "outcome", "excluded", "stopped", "pardoned", "closing_questionnaire"),
    *("headphone_scores", "answered", "rated", "trained", "unheard_clips"),
)


def start_preview(request: HttpRequest, group: Group) -> str:
    """The address of a new preview, which only this session can open. Check their rights first."""
    token = new_token()
    previews = {**request.session.get(_SESSION_KEY, {}), token: {"group_id": group.pk}}
    request.session[_SESSION_KEY] = dict(list(previews.items())[-MOST_AT_ONCE:])
    return reverse("preview", args=[token])


@dataclass
class Preview:
    request: HttpRequest
    rater: Rater

    @classmethod
    def open(cls, request: HttpRequest, token: str) -> Self:
        kept = request.session.get(_SESSION_KEY, {}).get(token)
        if kept is None or not request.user.is_authenticated:
            raise Http404
        rater = Rater(name="preview", key=token, **kept)
        groups = Group.objects.select_related("study").filter(study__slug__isnull=False)
        rater.group = get_object_or_404(groups, pk=rater.group_id)
        rater.group.study.state = Study.State.OPEN
        return cls(request, rater)

    def standing(self) -> Standing:
        standing = onward(self.rater, self)
        kept = self.request.session[_SESSION_KEY][self.rater.key]
        kept |= {name: getattr(self.rater, name) for name in _KEPT}
        self.request.session.modified = True
        return standing

    def take_step(self, name: str, body: dict[str, Any]) -> None:
        self.rater.excluded = self.rater.excluded or steps.take(self.rater, name, body)

    def answer(self, trial_token: str, answer: Answer) -> None:
        for shown in self.standing().trials[:1]:
            if shown.trial.token == trial_token:
                labels_of(self.rater.group.study, shown, answer)
                count_answer(self.rater, shown.trial.purpose, heard=not answer.fault)

    def skip_step(self) -> None:
        rater = self.rater
        rater.excluded, rater.outcome = "", Rater.Outcome.UNFINISHED
        if rater.step in steps.PREPARING:
            steps.move_on(rater)
        elif rater.step == Rater.Step.TRAINING:
            rater.step = Rater.Step.RATING
        elif rater.step == Rater.Step.CLOSING_QUESTIONNAIRE:
            rater.closing_questionnaire = {}
        else:
            rater.stopped, rater.rated = True, rater.rated or 1

    def has_work(self) -> bool:
        return True

    def training(self) -> list[OpenTrial]:
        study, first = self.rater.group.study, self.rater.trained
        examples = lineups.usable(study, study.training)[first : first + 2]
        return [
            self._named(
                lineups.for_example(self._at(n), example, Trial.Purpose.TRAINING), f"practice-{n}"
            )
            for n, example in enumerate(examples, first)
        ]

    def rating(self) -> list[OpenTrial]:
        group, first = self.rater.group, self.rater.answered - self.rater.trained
        tallies = group.tallies.filter(offered=True).order_by("pk")
        ahead = tallies.values_list("pk", "clip", "clip_set")[
            first : min(first + 2, max(first, most_ratings(group)))
        ]
        return [
            self._named(lineups.for_tally(self._at(n), *tally), f"trial-{n}")
            for n, tally in enumerate(ahead, first)
        ]

    def give_back(self) -> None:
        """It holds nothing."""

    def _at(self, number: int) -> Rater:
        """A trial is made anew for each request, and must come out in the same order each time."""
        return Rater(name=self.rater.key, group=self.rater.group, answered=number)

    @staticmethod
    def _named(made: OpenTrial, token: str) -> OpenTrial:
        made.trial.token = token
        return replace(made, slots=[slot._replace(token=str(slot.clip_id)) for slot in made.slots])
