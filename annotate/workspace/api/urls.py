from django.urls import include, path
from drf_spectacular.utils import OpenApiParameter

from annotate.archive.tables import TABLES
from annotate.results.inspecting import FIGURES
from annotate.teams.models import Role
from annotate.workspace.api import (
    clips,
    docs,
    exports,
    links,
    raters,
    results,
    studies,
    team,
    uploads,
)
from annotate.workspace.api.exports import file_view
from annotate.workspace.downloads import FIGURE_FORMATS, TABLE_FORMATS
from annotate.workspace.pages.clips import clip_figure, clip_sound
from annotate.workspace.pages.design import study_file
from annotate.workspace.pages.exports import data_table, prepared_export
from annotate.workspace.pages.links import qr_code
from annotate.workspace.pages.results import result_figure, result_table
from annotate.workspace.pages.runs import run_figure, run_file, run_table

FILE = "<slug:name>.<slug:extension>"

of_a_study = [
    path("", studies.OneStudyView.as_view(), name="api-study"),
    path("definition/", studies.DefinitionView.as_view(), name="api-definition"),
    path("copies/", studies.CopiesView.as_view(), name="api-copies"),
    path("check/", studies.CheckView.as_view(), name="api-check"),
    path("progress/", studies.ProgressView.as_view(), name="api-progress"),
    path("uploads/", uploads.UploadsView.as_view(), name="api-uploads"),
    path("links/", links.LinksView.as_view(), name="api-links"),
    path("links/<int:number>/", links.LinkView.as_view(), name="api-link"),
    path("links/<int:number>/address/", links.LinkAddressView.as_view(), name="api-link-address"),
    path("results/", results.ResultsView.as_view(), name="api-results"),
    path("runs/", results.RunsView.as_view(), name="api-runs"),
    path("runs/<int:number>/", results.RunView.as_view(), name="api-run"),
    path("runs/<int:number>/again/", results.RunAgainView.as_view(), name="api-run-again"),
    path("advisor/", results.AdvisorView.as_view(), name="api-advisor"),
    path("clips/", clips.ClipsView.as_view(), name="api-clips"),
    path("clips/<int:number>/", clips.ClipView.as_view(), name="api-clip"),
    path("raters/", raters.RatersView.as_view(), name="api-raters"),
    path("raters/<int:number>/exclusion/", raters.ExclusionView.as_view(), name="api-exclusion"),
    path("exports/", exports.ExportsView.as_view(), name="api-exports"),
    path("exports/<int:number>/", exports.ExportView.as_view(), name="api-export"),
    path("members/", team.MembersView.as_view(), name="api-members"),
    path("members/<int:number>/", team.MemberView.as_view(), name="api-member"),
    path("members/<int:number>/reset/", team.PasswordResetView.as_view(), name="api-reset"),
    path("invitations/", team.InvitationsView.as_view(), name="api-invitations"),
    path("invitations/<int:number>/", team.InvitationView.as_view(), name="api-invitation"),
    path("log/", team.LogView.as_view(), name="api-log"),
]

files_of_a_study = [
    path(
        "study-file/",
        file_view(study_file, "Download the definition as a study file", tag="studies"),
        name="api-study-file",
    ),
    path(
        "links/<int:number>/qr.<slug:extension>",
        file_view(
            qr_code, "Download a QR code", tag="links", role=Role.EDITOR, extension=("svg", "png")
        ),
        name="api-qr-code",
    ),
    path(
        f"results/<int:report>/tables/<slug:section>/{FILE}",
        file_view(result_table, "Download a table", tag="results", extension=TABLE_FORMATS),
        name="api-result-table",
    ),
    path(
        f"results/<int:report>/figures/{FILE}",
        file_view(result_figure, "Download a figure", tag="results", extension=FIGURE_FORMATS),
        name="api-result-figure",
    ),
    path(
        f"runs/<int:number>/tables/{FILE}",
        file_view(run_table, "Download a run's table", tag="models", extension=TABLE_FORMATS),
        name="api-run-table",
    ),
    path(
        f"runs/<int:number>/figures/{FILE}",
        file_view(run_figure, "Download a run's figure", tag="models", extension=FIGURE_FORMATS),
        name="api-run-figure",
    ),
    path(
        "runs/<int:number>/files/<slug:name>/",
        file_view(
            run_file,
            "Download a run's model, record or result, or a searched setting as ARFF",
            tag="models",
            query=[OpenApiParameter("number", int, description="Of the setting.")],
            name=("model", "record", "result", "setting"),
        ),
        name="api-run-file",
    ),
    path(
        "clips/<int:number>/sound/",
        file_view(
            clip_sound,
            "Download a clip as raters hear it",
            tag="clips",
            query=[OpenApiParameter("contour", description="Any value adds the tracked pitch.")],
        ),
        name="api-clip-sound",
    ),
    path(
        f"clips/<int:number>/figures/{FILE}",
        file_view(
            clip_figure,
            "Download a clip's figure, once the clip has been fetched",
            tag="clips",
            name=list(FIGURES),
            extension=FIGURE_FORMATS,
        ),
        name="api-clip-figure",
    ),
    path(
        f"tables/{FILE}",
        file_view(
            data_table,
            "Download the votes, raters, clips, descriptors or approvals",
            tag="exports",
            query=[results.QUESTION],
            name=[*TABLES, "wide"],
            extension=("csv", "xlsx", "arff"),
        ),
        name="api-table",
    ),
    path(
        "exports/<int:number>/file/",
        file_view(prepared_export, "Download a prepared report or zip", tag="exports"),
        name="api-export-file",
    ),
]

urlpatterns = [
    path("docs/", docs.docs_page, name="api-docs"),
    path("v1/schema/", docs.SchemaView.as_view(), name="api-schema"),
    path("v1/studies/", studies.StudiesView.as_view(), name="api-studies"),
    path("v1/studies/<slug:slug>/", include(of_a_study + files_of_a_study)),
    path("v1/uploads/", uploads.StudyFileUploadsView.as_view(), name="api-study-uploads"),
    path("v1/uploads/<int:number>/", uploads.UploadView.as_view(), name="api-upload"),
    path("v1/tokens/", team.TokensView.as_view(), name="api-tokens"),
    path("v1/tokens/<int:number>/", team.TokenView.as_view(), name="api-token"),
]
