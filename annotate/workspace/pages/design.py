"""The Design tab: everything that a study file can say, a part at a time."""

import tempfile
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from analysis.errors import EarpanelError
from annotate.listening.joining import consent_text
from annotate.studies.models import QUESTIONNAIRES, Study
from annotate.workspace.access import researcher, study_page
from annotate.workspace.actions import studies as actions
from annotate.workspace.downloads import download
from annotate.workspace.editor.form import PartForm
from annotate.workspace.editor.parts import parts_of, suggestions
from annotate.workspace.pages.asking import shows_and_takes


@shows_and_takes
@study_page()
def design(request: HttpRequest, study: Study, part: str = "questions") -> HttpResponse:
    parts = parts_of(study)
    if part not in parts:
        raise Http404("The design has no such part.")
    form = PartForm(study, parts[part])
    if request.method == "POST" and (definition := form.submitted(request.POST)):
        try:
            _add_items_from_files(definition, request)
            problems = actions.edit(study, definition, by=researcher(request))
        except EarpanelError as refusal:
            form.refuse(str(refusal))
        else:
            messages.success(request, "Saved.")
            for problem in problems:
                messages.warning(request, problem)
            return redirect("design-part", study.slug, part)
    context = {
        "study": study,
        "parts": parts,
        "form": form,
        "usual_consent": consent_text(Study(language=study.language)),
        "questionnaires": QUESTIONNAIRES,
        "suggestions": suggestions(study, form.part),
    }
    return render(request, "workspace/design.html", context, status=400 if form.faulty else 200)


def _add_items_from_files(definition: dict[str, Any], request: HttpRequest) -> None:
    for key in QUESTIONNAIRES:
        for file in request.FILES.getlist(f"{key}-file"):
            from analysis.trials.questionnaire_file import read_questionnaire

            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / f"items{Path(file.name or '').suffix[:10]}"
                with path.open("wb") as copy:
                    copy.writelines(file.chunks())
                definition[key]["items"] += read_questionnaire(path, file.name)


@require_safe
@study_page()
def study_file(request: HttpRequest, study: Study) -> HttpResponseBase:
    return download([actions.study_file(study).encode()], str(study.slug), "toml")
