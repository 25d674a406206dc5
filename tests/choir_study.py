"""A small study with a known answer: synthesised contours, and simulated raters.

Of 18 takes, 6 are in tune, 6 a little out and 6 far out. The experts call only the first kind
good; the volunteers, the first two kinds.
"""

import numpy as np
import pytest

from annotate.archive.study_file import create_study
from annotate.jobs.models import Job
from annotate.jobs.queue import claim
from annotate.jobs.running import run
from annotate.studies.building import publish
from tests.sung_contours import TUNE, sung

CENTS = [4, 28, 60] * 6
TABLE = [[6, 0], [6, 6]]
STUDY_FILE = """
title = "Choir"
simulated = true
clips = "takes"
clip_table = "clips.csv"
votes = "votes.csv"
seed = 1
questions = [{ name = "tuning", prompt = "In <i>tune</i>?", options = ["good", "bad"] }]
groups.expert = { access = "invite", votes_per_clip = 3, invite = ["Dr Private"] }
groups.volunteer = { votes_per_clip = 5 }
listening.require = "none"
"""


def write_choir(folder):
    random = np.random.default_rng(0)
    (folder / "takes").mkdir(parents=True)
    clips, votes = ["clip,performer,voice"], ["clip,rater,group,label"]
    for number, cents in enumerate(CENTS):
        name = f"take{number:02}"
        contour = sung(cents * random.permutation(np.linspace(-1, 1, len(TUNE))), seed=number)
        np.savetxt(folder / "takes" / f"{name}.f0", np.c_[contour.times, contour.hz], "%.3f")
        clips.append(f"{name},singer{number},{'=alto' if number % 2 else 'tenor'}")
        for group, limit in (("expert", 10), ("volunteer", 40)):
            for rater in range(3):
                slips = group == "volunteer" and number % 9 == rater
                label = "bad" if (cents > limit) != slips else "good"
                votes.append(f"{name},simulated-{group}-{rater},{group},{label}")
    (folder / "clips.csv").write_text("\n".join(clips))
    (folder / "votes.csv").write_text("\n".join(votes))
    (folder / "study.toml").write_text(STUDY_FILE)
    return folder / "study.toml"


def work(*kinds):
    """Does the waiting jobs of these kinds, in this thread."""
    while job := claim(Job.objects.filter(kind__in=kinds)):
        run(job)


@pytest.fixture
def choir(db, tmp_path, settings, monkeypatch):
    """Open, with intake still queued. A page that waits for a job has it done at once."""

    def at_once(job, seconds):
        if seconds:
            work(job.kind)
            job.refresh_from_db()
        return not job.unfinished

    monkeypatch.setattr("annotate.results.reports.wait_for", at_once)
    monkeypatch.setattr("annotate.results.inspecting.wait_for", at_once)
    monkeypatch.setattr("annotate.jobs.running.HEARTBEAT_SECONDS", 3600)
    study = create_study(write_choir(tmp_path / "choir"))
    study.state = "open"
    study.save()
    publish(study)
    return study


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing is most of a small report's cost."""
    monkeypatch.setattr("analysis.plots.style.render", lambda figure, extension: b"<svg/>")


def body(response):
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content) if response.streaming else response.content
