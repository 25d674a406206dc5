from django import template
from django.urls import reverse

from annotate.results import display
from annotate.results.rater_list import FLAGS
from annotate.results.run_wording import run_subject
from annotate.results.training import EXPERIMENTS
from annotate.workspace.pages.progress import job_ticket

register = template.Library()
register.filter("job_ticket", job_ticket)
register.filter("run_subject", run_subject)
register.filter("rounded", display.text_of)
register.filter("flag_meaning", lambda flag: FLAGS.get(flag, flag))
register.filter("experiment_title", lambda experiment: EXPERIMENTS[experiment])


@register.simple_tag
def folder_url(name: str, *arguments: object) -> str:
    """The address of a download, up to its file's name."""
    return reverse(name, args=[*arguments, "file", "type"]).removesuffix("file.type")
