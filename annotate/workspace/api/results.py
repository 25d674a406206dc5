"""A question's results, and the training runs on its votes."""

from dataclasses import fields
from http import HTTPStatus
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import EarpanelError
from analysis.learning.recipe import LABELS, LIMITS, TASKS
from annotate.listening.table import topics_of
from annotate.results import records
from annotate.results.advisor import advisor_of
from annotate.results.models import Advisor, Run
from annotate.results.training import EXPERIMENTS
from annotate.results.viewpoint import Viewpoint
from annotate.studies.sections import Section
from annotate.workspace.actions import results as actions
from annotate.workspace.addresses import public_url
from annotate.workspace.api.base import JobOut, StudyView, nothing, status_of
from annotate.workspace.focus import focus_of
from annotate.workspace.pages.runs import run_of

_VIEWPOINT_HELP = {
    "topic": "For a question that takes several options: `question: option`.",
    "rows": "The contingency table's rows: a group, a rater, a pool `A+B`, or `model 12`.",
    "columns": "Its columns.",
    "method": "How votes become a label: majority, weighted, dawid-skene, mean or median.",
    "cut": "Cuts a scale in two: the lowest answer of the upper class.",
    "split": "Splits groups by a column of the table of raters.",
    "everyone": "Any value counts the excluded raters too.",
}
QUESTION = OpenApiParameter("question", description="Its short name; by default the first.")
FOCUS = [
    QUESTION,
    *(
        OpenApiParameter(f.name, description=_VIEWPOINT_HELP.get(f.name, ""))
        for f in fields(Viewpoint)
    ),
]


class ResultsOut(serializers.Serializer):
    id = serializers.IntegerField(help_text="For the addresses of its tables and figures.")
    question = serializers.CharField(source="question.name")
    stale = serializers.BooleanField(help_text="Newer votes are being counted.")
    job = JobOut(allow_null=True)
    sections = serializers.SerializerMethodField(
        help_text="By name. Each has `title`, and `sentences`, `data`, `tables` (by name, with "
        "`columns` and `rows`) and `figures`, or else `missing`, which says what it lacks."
    )

    def get_sections(self, report: Any) -> dict[str, dict[str, Any]]:
        return {section["name"]: _tables_by_name(section) for section in report.sections}


def _tables_by_name(section: dict[str, Any]) -> dict[str, Any]:
    return section | {"tables": {table["name"]: table for table in section.get("tables", [])}}


def _number(name: str) -> serializers.IntegerField:
    least, most = LIMITS[name]
    return serializers.IntegerField(min_value=least, max_value=most, required=False)


def _names(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=1000), **options)


class Recipe(Section):
    classifiers = _names(required=False, max_length=50, help_text="Names, or `all`.")
    descriptors = _names(required=False, max_length=500, help_text="Names, sets, or `all`.")
    labels = serializers.ChoiceField(LABELS, required=False)
    task = serializers.ChoiceField(TASKS, required=False)
    group_by = serializers.CharField(
        required=False, allow_null=True, help_text="A column whose clips share a fold, or `none`."
    )
    folds = _number("folds")
    repeats = _number("repeats")
    seed = _number("seed")


class NewRun(Section):
    experiment = serializers.ChoiceField(list(EXPERIMENTS.items()))
    question = serializers.CharField(required=False, help_text="By default the first.")
    groups = _names(default=list, max_length=2, help_text="Two to compare, or one; `A+B` pools.")
    topic = serializers.CharField(required=False, help_text=_VIEWPOINT_HELP["topic"])
    cut = serializers.CharField(required=False, max_length=30, help_text=_VIEWPOINT_HELP["cut"])
    recipe = Recipe()


class Again(serializers.Serializer):
    exactly = serializers.BooleanField(
        default=False, help_text="On the votes in its record, not on those of today."
    )


class RunSummaryOut(serializers.Serializer):
    id = serializers.IntegerField()
    experiment = serializers.CharField()
    question = serializers.CharField(source="question.name")
    groups = _names()
    recipe = serializers.DictField()
    job = JobOut(allow_null=True)
    headline = serializers.ListField(child=serializers.DictField())
    created_at = serializers.DateTimeField()


class RunOut(RunSummaryOut):
    result = serializers.SerializerMethodField(help_text="Null until the run has finished.")

    def get_result(self, run: Run) -> dict[str, Any] | None:
        return _tables_by_name(records.result_of(run)) if run.result else None


class AdvisorSettings(serializers.Serializer):
    open = serializers.BooleanField(help_text="To anyone who has its link.")
    run = serializers.IntegerField(
        source="run_id", allow_null=True, help_text="The `train` run whose model it uses."
    )


class AdvisorOut(AdvisorSettings):
    url = serializers.SerializerMethodField()

    def get_url(self, advisor: Advisor) -> str:
        return public_url(self.context["request"], advisor.get_absolute_url())


class ResultsView(StudyView):
    tag = "results"

    @extend_schema(parameters=FOCUS, responses={200: ResultsOut, 202: ResultsOut})
    def get(self, request: Request, slug: str) -> Response:
        """Get a question's consensus, agreement and contingency table.

        The status is 202 while newer votes are being counted. The body then has the last results.
        """
        report = focus_of(request, self.study).report()
        return self.shown(
            ResultsOut, report, HTTPStatus.ACCEPTED if report.stale else HTTPStatus.OK
        )


class RunsView(StudyView):
    tag = "models"

    @extend_schema(responses=RunSummaryOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List a study's training runs, the latest first."""
        runs = Run.objects.filter(question__study=self.study).select_related("job", "question")
        return self.paged(RunSummaryOut, runs)

    @extend_schema(request=NewRun, responses={202: RunOut})
    def post(self, request: Request, slug: str) -> Response:
        """Start a training run."""
        given = self.given(NewRun)
        questions = {question.name: question for question in self.study.asked}
        if (question := questions.get(given.get("question", next(iter(questions))))) is None:
            raise EarpanelError(f"The study's questions are: {', '.join(questions)}.")
        topics = topics_of(question)
        if (topic := given.get("topic", topics[0])) not in topics:
            raise EarpanelError(f"The question's topics are: {', '.join(topics)}.")
        view = Viewpoint(topic="" if topic == topics[0] else topic, cut=given.get("cut", ""))
        settings = {"groups": given["groups"], "recipe": given["recipe"], "view": str(view)}
        run = actions.start_run(self.user, question, given["experiment"], **settings)
        return self.shown(RunOut, run, HTTPStatus.ACCEPTED)


class RunView(StudyView):
    tag = "models"

    @extend_schema(responses={200: RunOut, 202: RunOut})
    def get(self, request: Request, slug: str, number: int) -> Response:
        """Get a run and its result.

        The status is 202 until its job has finished.
        """
        run = run_of(self.study, number)
        return self.shown(RunOut, run, status_of(run.job))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Delete a run and its record."""
        actions.delete_run(self.user, run_of(self.study, number))
        return nothing()


class RunAgainView(StudyView):
    tag = "models"

    @extend_schema(request=Again, responses={202: RunOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Retrain a run on the latest votes, or repeat it exactly."""
        again = actions.repeat_run if self.given(Again)["exactly"] else actions.retrain
        return self.shown(RunOut, again(self.user, run_of(self.study, number)), HTTPStatus.ACCEPTED)


class AdvisorView(StudyView):
    tag = "advisor"

    @extend_schema(responses=AdvisorOut)
    def get(self, request: Request, slug: str) -> Response:
        """Get the advisor's settings and link."""
        return self.shown(AdvisorOut, advisor_of(self.study))

    @extend_schema(request=AdvisorSettings, responses=AdvisorOut)
    def put(self, request: Request, slug: str) -> Response:
        """Open or close the advisor, and choose its model."""
        given = self.given(AdvisorSettings)
        runs = Run.objects.filter(question__study=self.study)
        run = None if given["run_id"] is None else get_object_or_404(runs, pk=given["run_id"])
        advisor = actions.set_advisor(self.user, self.study, run=run, open=given["open"])
        return self.shown(AdvisorOut, advisor)
