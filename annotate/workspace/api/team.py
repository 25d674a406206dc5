"""A study's members, invitations and log, and the user's own tokens."""

from http import HTTPStatus
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.teams import members, resets
from annotate.teams.models import Invitation, Role
from annotate.workspace.access import member_to_remove, study_for
from annotate.workspace.addresses import public_url
from annotate.workspace.api.base import ResearcherView, StudyView, nothing


class RoleField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class RoleChange(serializers.Serializer):
    role = RoleField()


class MemberOut(RoleChange):
    id = serializers.IntegerField()
    name = serializers.CharField(source="user.username")


class NewInvitation(RoleChange):
    note = serializers.CharField(
        max_length=100, default="", allow_blank=True, help_text="Whom it is for."
    )


class InvitationOut(NewInvitation):
    id = serializers.IntegerField()
    url = serializers.SerializerMethodField()
    expires_at = serializers.DateTimeField()

    def get_url(self, invitation: Invitation) -> str:
        return public_url(self.context["request"], invitation.get_absolute_url())


class ResetOut(serializers.Serializer):
    url = serializers.CharField()


class LogEntryOut(serializers.Serializer):
    at = serializers.DateTimeField()
    who = serializers.CharField()
    what = serializers.CharField()


class TokenOut(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()
    used_on = serializers.DateField(allow_null=True)


class _OwnersView(StudyView):
    reading = Role.OWNER
    tag = "team"


class MembersView(StudyView):
    tag = "team"

    @extend_schema(responses=MemberOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List a study's members."""
        return self.paged(MemberOut, self.study.members.select_related("user"))


class MemberView(StudyView):
    writing = Role.VIEWER
    tag = "team"

    @extend_schema(request=RoleChange, responses=MemberOut)
    def patch(self, request: Request, slug: str, number: int) -> Response:
        """Change a member's role."""
        member = get_object_or_404(study_for(self.user, slug, Role.OWNER).members, pk=number)
        members.change_role(member, **self.given(RoleChange), by=self.user)
        return self.shown(MemberOut, member)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Remove a member, or leave the team."""
        members.remove(member_to_remove(self.user, self.study, number), by=self.user)
        return nothing()


class PasswordResetView(_OwnersView):
    @extend_schema(request=None, responses={201: ResetOut})
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Make a link with which a member sets a new password.

        You must own every study that they are in.
        """
        member = get_object_or_404(self.study.members, pk=number)
        url = public_url(request, resets.issue_reset(member.user, by=self.user))
        return self.shown(ResetOut, {"url": url}, HTTPStatus.CREATED)


class InvitationsView(_OwnersView):
    @extend_schema(responses=InvitationOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List the invitations that can still be accepted."""
        return self.paged(InvitationOut, self.study.invitations.usable())

    @extend_schema(request=NewInvitation, responses={201: InvitationOut})
    def post(self, request: Request, slug: str) -> Response:
        """Invite a colleague."""
        invitation = members.invite(self.study, **self.given(NewInvitation), by=self.user)
        return self.shown(InvitationOut, invitation, HTTPStatus.CREATED)


class InvitationView(_OwnersView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Withdraw an invitation."""
        invitation = get_object_or_404(self.study.invitations, pk=number)
        members.withdraw_invitation(invitation, by=self.user)
        return nothing()


class LogView(StudyView):
    tag = "team"

    @extend_schema(responses=LogEntryOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List who changed or excluded what, the latest first."""
        return self.paged(LogEntryOut, self.study.log.all())


class TokensView(ResearcherView):
    tag = "account"

    @extend_schema(responses=TokenOut(many=True))
    def get(self, request: Request) -> Response:
        """List your tokens.

        New ones are made only in the browser, so that a leaked token cannot outlive its revocation.
        """
        return self.paged(TokenOut, self.user.tokens.all())


class TokenView(ResearcherView):
    tag = "account"

    @extend_schema(responses={204: None})
    def delete(self, request: Request, number: int) -> Response:
        """Revoke one of your tokens."""
        get_object_or_404(self.user.tokens, pk=number).delete()
        return nothing()
