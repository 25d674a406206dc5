"""The bar that a page shows, and asks for again, while a job of its study is at work."""

from http import HTTPStatus

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.views.decorators.http import require_safe

from annotate.jobs.models import Job
from annotate.studies.models import Study
from annotate.workspace.access import study_page


def job_ticket(study: Study, job: Job) -> str:
    """Jobs do not know their study, so a page vouches for the ones that it shows."""
    return salted_hmac("job of a study", f"{study.pk} {job.pk}").hexdigest()[:16]


@require_safe
@study_page()
def job_progress(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=number)
    if not constant_time_compare(request.GET.get("ticket", ""), job_ticket(study, job)):
        raise Http404
    if job.unfinished:
        return render(request, "results/job_bar.html", {"study": study, "job": job})
    return HttpResponse(status=HTTPStatus.NO_CONTENT, headers={"HX-Trigger": "job-finished"})
