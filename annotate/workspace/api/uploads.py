"""Sending files, and following what becomes of them."""

from http import HTTPStatus

from django.db.models import Q
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.archive.models import Upload
from annotate.archive.uploads import ROLES
from annotate.studies.models import Study
from annotate.teams.members import studies_of
from annotate.teams.models import Role
from annotate.workspace.actions.files import receive
from annotate.workspace.api.base import JobOut, ResearcherView, StudyView, status_of


def _files(help_text: str) -> serializers.ListField:
    file = serializers.FileField(allow_empty_file=True)
    return serializers.ListField(child=file, required=False, help_text=help_text)


class Batch(serializers.Serializer):
    files = _files("Audio, contours, scores, images or zips; for a new study, also its study file.")
    paths = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        default=list,
        help_text="For each of `files`, its name with its folders, where those matter.",
    )
    more = serializers.BooleanField(
        default=False, help_text="Keep the upload open for further requests."
    )
    upload = serializers.IntegerField(
        default=None, allow_null=True, help_text="The id of an open upload to add to."
    )


class StudyBatch(Batch):
    clip_table = _files("One table with a row for each clip.")
    votes = _files("Tables of votes that were gathered earlier.")


class UploadOut(serializers.Serializer):
    id = serializers.IntegerField()
    study = serializers.CharField(
        source="study.slug", allow_null=True, help_text="Null until a new study has been made."
    )
    job = JobOut(allow_null=True, help_text="Null while the upload is open.")
    notes = serializers.ListField(
        child=serializers.CharField(), help_text="What was taken in, assumed and left out."
    )
    created_at = serializers.DateTimeField()


def _receive(view: ResearcherView, study: Study | None, body: type[Batch]) -> Response:
    given = view.given(body)
    files = {role: given.pop(role, []) for role in ROLES}
    return view.shown(UploadOut, receive(study, files, **given, by=view.user), HTTPStatus.ACCEPTED)


class StudyFileUploadsView(ResearcherView):
    parser_classes = [MultiPartParser, FormParser]
    tag = "files"

    @extend_schema(request=Batch, responses={202: UploadOut})
    def post(self, request: Request) -> Response:
        """Create a study from a study file and the files that it names, or from a zip of them."""
        return _receive(self, None, Batch)


class UploadsView(StudyView):
    parser_classes = [MultiPartParser, FormParser]
    reading = Role.EDITOR
    tag = "files"

    @extend_schema(responses=UploadOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """List a study's uploads, the latest first."""
        uploads = self.study.uploads.select_related("job").defer("files")
        return self.paged(UploadOut, uploads.order_by("-pk"))

    @extend_schema(request=StudyBatch, responses={202: UploadOut})
    def post(self, request: Request, slug: str) -> Response:
        """Add recordings, scores, a clip table or earlier votes to a study."""
        return _receive(self, self.study, StudyBatch)


class UploadView(ResearcherView):
    tag = "files"

    @extend_schema(responses={200: UploadOut, 202: UploadOut})
    def get(self, request: Request, number: int) -> Response:
        """Follow an upload.

        The status is 202 until its job has finished. Its clips may then still be in preparation.
        """
        edited = studies_of(self.user).filter(role__gte=Role.EDITOR).values("pk")  # type: ignore[misc]
        uploads = Upload.objects.filter(Q(study__in=edited) | Q(study=None, sender=self.user))
        upload = get_object_or_404(uploads.select_related("job", "study").defer("files"), pk=number)
        return self.shown(UploadOut, upload, status_of(upload.job))
