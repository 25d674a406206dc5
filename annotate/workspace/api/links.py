"""Raters' links."""

from http import HTTPStatus

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.studies.models import NAME_LENGTH, Link
from annotate.teams.models import Role
from annotate.workspace.actions import links as actions
from annotate.workspace.api.base import StudyView, nothing


class LinkOut(serializers.Serializer):
    id = serializers.IntegerField()
    group = serializers.CharField(source="group.name")
    url = serializers.SerializerMethodField()
    personal = serializers.BooleanField()
    invitee = serializers.CharField(allow_blank=True)
    revoked = serializers.BooleanField()
    joined = serializers.IntegerField(help_text="Raters who came by it.")
    answered = serializers.IntegerField(help_text="Trials that they have answered.")

    def get_url(self, link: Link) -> str:
        return actions.url_of(link, self.context["request"])


class NewLink(serializers.Serializer):
    group = serializers.CharField()
    invitee = serializers.CharField(max_length=NAME_LENGTH, default="", allow_blank=True)


class _LinkView(StudyView):
    reading = Role.EDITOR
    tag = "links"

    def link(self, number: int) -> Link:
        return get_object_or_404(actions.links_of(self.study), pk=number)


class LinksView(_LinkView):
    @extend_schema(responses=LinkOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List a study's links."""
        return self.paged(LinkOut, actions.links_of(self.study))

    @extend_schema(request=NewLink, responses={201: LinkOut})
    def post(self, request: Request, slug: str) -> Response:
        """Add a link to a group."""
        given = self.given(NewLink)
        group = get_object_or_404(self.study.groups, name=given["group"])
        (link,) = actions.add(group, [given["invitee"]], by=self.user)
        return self.shown(LinkOut, self.link(link.pk), HTTPStatus.CREATED)


class LinkView(_LinkView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Revoke a link, keeping the votes that came by it."""
        actions.revoke(self.link(number), by=self.user)
        return nothing()


class LinkAddressView(_LinkView):
    @extend_schema(request=None, responses=LinkOut)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Give a link a new address, which also restores a revoked one."""
        actions.replace(link := self.link(number), by=self.user)
        return self.shown(LinkOut, link)
