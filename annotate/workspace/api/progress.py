"""The shape in which the API tells how a study is getting on."""

from rest_framework import serializers
from rest_framework.serializers import CharField, DateTimeField, IntegerField

from annotate.workspace.progress import PERIODS


class GroupProgressOut(serializers.Serializer):
    name = CharField()
    raters = IntegerField()
    active = IntegerField(help_text="Raters who are at it now.")
    clips = IntegerField(help_text="Clips, or comparisons, that are offered.")
    complete = IntegerField(help_text="Those that want no more votes.")
    gathered = IntegerField(help_text="Answered places, without those of excluded raters.")
    wanted = IntegerField()


class PeriodOut(serializers.Serializer):
    start = DateTimeField()
    votes = IntegerField()


class VotesOverTimeOut(serializers.Serializer):
    period = serializers.ChoiceField(list(PERIODS))
    total = IntegerField()
    periods = PeriodOut(many=True)


class StepCountsOut(serializers.Serializer):
    step = CharField()
    reached = IntegerField()
    active = IntegerField()
    left = IntegerField(help_text="Unfinished, and silent for half an hour.")
    screened_out = IntegerField()


class DropOutOut(serializers.Serializer):
    consented = IntegerField()
    steps = StepCountsOut(many=True)
    outcomes = serializers.DictField(child=IntegerField())
    rated_before_leaving = IntegerField(allow_null=True, help_text="The median number of trials.")


class FaultOut(serializers.Serializer):
    clip = CharField()
    reports = IntegerField()
    rater = CharField(help_text="Of the latest report, like `at` and `fault`.")
    at = DateTimeField()
    fault = CharField()


class FlaggedOut(serializers.Serializer):
    id = IntegerField()
    rater = CharField()
    group = CharField()
    reasons = serializers.ListField(child=CharField())


class ProgressOut(serializers.Serializer):
    groups = GroupProgressOut(many=True)
    votes_over_time = VotesOverTimeOut(allow_null=True)
    drop_out = DropOutOut()
    faults = FaultOut(many=True)
    flagged = FlaggedOut(many=True)
