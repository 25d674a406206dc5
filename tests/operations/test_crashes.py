"""Work that is cut off by SIGKILL completes by itself, and a file that crashes fails alone."""

from pathlib import Path

import psutil
import pytest

from tests.operations.people import Researcher, write_study

pytestmark = pytest.mark.services

CLIPS = [*(f"a{n}" for n in range(5)), "stall", *(f"z{n}" for n in range(6))]
UNPLAYABLE = "SELECT name FROM studies_clip WHERE playable = '' ORDER BY name"
FAILED = "SELECT error FROM jobs_job WHERE state = 'failed'"


@pytest.fixture
def site(new_site, tmp_path):

    mishaps = {"PYTHONPATH": str(Path(__file__).parent / "mishaps"), "TEST_STALL": str(tmp_path)}
    return new_site(DATABASE_URL="", **mishaps)


def stalled(site, sign):
    """The process that has reached the point."""
    return psutil.Process(int(site.eventually(sign.read_text)))


def test_intake_and_training_complete_after_the_site_or_a_worker_is_killed(site, tmp_path):
    intake, training = tmp_path / "intake", tmp_path / "training"
    intake.touch()
    owner = Researcher(site.start().url).set_up(site)
    owner.send_study(write_study(tmp_path / "study", clips=CLIPS, voted=True))
    stalled(site, intake)
    site.kill()
    assert len(site.rows(UNPLAYABLE)) == 7
    intake.unlink()

    site.start().finish_jobs()
    assert site.rows(UNPLAYABLE) == []
    assert site.value("SELECT COUNT(*) FROM results_measurement WHERE fault = ''") == len(CLIPS)
    assert site.value("SELECT COUNT(*) FROM listening_vote") == 6 * len(CLIPS)

    training.touch()
    run = owner.train("/api/v1/studies/tuning/")
    worker = stalled(site, training)
    assert worker in site.processes()
    worker.kill()
    site.eventually(lambda: training.read_text() not in ("", str(worker.pid)))
    site.kill()
    training.unlink()

    site.start()
    assert owner.finished(run)["result"]["headline"]
    assert site.value("SELECT attempts FROM jobs_job WHERE kind = 'train'") == 3
    assert site.rows(FAILED) == []

    # Nothing outlives a site whose first process alone is killed.
    _, *others = site.processes()
    site.process.kill()
    site.eventually(lambda: not [each for each in others if _lives(each)])


def _lives(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_an_import_that_is_killed_half_way_counts_each_vote_once(site, tmp_path):
    site.create(write_study(tmp_path / "study", clips=2))
    site.rows("DELETE FROM jobs_job WHERE kind = 'describe'")
    owner = Researcher(site.start().url).set_up(site)
    votes = "".join(f"take-0{n % 2},r{n // 2},volunteer,good\n" for n in range(10_000))
    sent = {"votes": ("votes.csv", f"clip,rater,group,label\n{votes}")}
    upload = owner.json("POST", "/api/v1/studies/tuning/uploads/", files=sent)["id"]
    site.eventually(lambda: site.rows("SELECT id FROM listening_vote LIMIT 1"))
    site.kill()

    site.start()
    assert owner.finished(f"/api/v1/uploads/{upload}/")["job"]["state"] == "done"
    assert site.value("SELECT COUNT(*) FROM listening_vote") == 10_000
    assert site.rows("SELECT taken FROM listening_tally") == [(5000,), (5000,)]


def test_a_file_that_crashes_the_decoder_fails_alone_after_three_tries(site, tmp_path):
    study_file = write_study(tmp_path / "study", clips=["before", "poison", "then"])
    created = site.run("study", "create", study_file, "--open")
    assert "poison.wav: reading it crashed 3 times" in created.stderr
    assert created.stderr.count("crashed on attempt") == 3
    assert site.rows(UNPLAYABLE) == [("poison",)]

    site.start_worker("--queue", "training").finish_jobs()
    faults = site.rows("SELECT fault FROM results_measurement ORDER BY clip_id")
    assert [fault.split(". ")[0] for (fault,) in faults] == [
        "",
        "poison.wav: reading it crashed 3 times",
        "",
    ]
