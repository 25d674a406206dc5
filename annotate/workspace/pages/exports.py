"""The Exports tab: the study's data, its report, and the zip of everything."""

from collections.abc import Iterator
from functools import partial

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from annotate.archive.exports import request_export
from annotate.archive.models import Export
from annotate.archive.tables import TABLES, has_wide_form, table_chunks, wide_votes
from annotate.listening.table import revision_of
from annotate.studies.models import Study
from annotate.teams.models import Role
from annotate.workspace.access import researcher, role_in, study_for, study_page
from annotate.workspace.downloads import download
from annotate.workspace.focus import Focus, focus_of

_PIECE_BYTES = 2**20
_PREPARED = {
    Export.Kind.REPORT: (
        "Report",
        "One page with every question's results, its models and a methods section. It opens in "
        "any browser, without this site.",
    ),
    Export.Kind.EVERYTHING: (
        "Everything",
        "A zip of the votes, raters, descriptors, tables, figures and recordings, with a codebook. "
        "Another site can rebuild the study from it.",
    ),
}


def role_for_table(name: str) -> Role:
    """Recruiters' ids are for whoever pays the raters."""
    return Role.EDITOR if name == "approvals" else Role.VIEWER


@require_http_methods(["GET", "HEAD", "POST"])
@study_page(writing=Role.VIEWER)
def exports(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        if (kind := request.POST.get("kind")) not in Export.Kind.values:
            raise Http404
        request_export(study, Export.Kind(kind))
        return redirect("exports", study.slug)
    latest = {export.kind: export for export in study.exports.select_related("job").order_by("pk")}
    recruits = any(group.recruited for group in study.groups.all())
    context = {
        "study": study,
        "revision": revision_of(study),
        "prepared": [(kind, *words, latest.get(kind)) for kind, words in _PREPARED.items()],
        "tables": [
            (name, table)
            for name, table in TABLES.items()
            if role_in(study) >= role_for_table(name) and (recruits or name != "approvals")
        ],
        "wide": [focus for focus in Focus.every(study) if has_wide_form(focus.question)],
    }
    return render(request, "results/exports.html", context)


@require_safe
@study_page()
def data_table(request: HttpRequest, study: Study, name: str, extension: str) -> HttpResponseBase:
    study_for(researcher(request), str(study.slug), role_for_table(name))
    if name == "wide" and extension in ("csv", "xlsx"):
        from analysis.files.writing import table_bytes

        focus = focus_of(request, study)
        content = table_bytes(wide_votes(focus.question, focus.topic), extension)
        return download([content], f"{study.slug}-{focus.topic}-wide", extension)
    return download(table_chunks(study, name, extension), f"{study.slug}-{name}", extension)


@require_safe
@study_page()
def prepared_export(request: HttpRequest, study: Study, number: int) -> HttpResponseBase:
    return export_download(get_object_or_404(study.exports.exclude(stored=""), pk=number))


def export_download(export: Export) -> HttpResponseBase:
    def pieces() -> Iterator[bytes]:
        with default_storage.open(export.stored) as file:
            yield from iter(partial(file.read, _PIECE_BYTES), b"")

    response = download(pieces(), str(export.study.slug), export.kind)
    response["Content-Length"] = default_storage.size(export.stored)
    return response
