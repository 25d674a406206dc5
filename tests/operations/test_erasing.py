"""A withdrawal or a deletion leaves nothing, whatever else the site is doing at that moment."""

import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from annotate.archive import exports, uploads
from annotate.archive.deleting import delete_study
from annotate.archive.models import Export
from annotate.jobs.models import Job
from annotate.results import records, training
from annotate.results.models import Report, Run
from annotate.results.reports import report_on
from annotate.results.viewpoint import Viewpoint
from annotate.studies.intake import queue_intake
from annotate.studies.models import Study
from annotate.studies.storage import stored_names
from tests.annotate.conftest import TUNING
from tests.choir_study import choir, no_figures, work  # noqa: F401

pytestmark = pytest.mark.usefixtures("no_figures")


@pytest.fixture(autouse=True)
def own_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"


@pytest.fixture
def just_before(monkeypatch):
    """Has something happen once, as a job is about to call one of its module's functions."""

    def arrange(module, name, happening):
        original = getattr(module, name)

        def call(*arguments, **named):
            monkeypatch.setattr(module, name, original)
            happening()
            return original(*arguments, **named)

        monkeypatch.setattr(module, name, call)

    return arrange


def withdrawal(rater):
    def happen():
        rater.send("delete", "rater")
        work("forget")

    return happen


def test_an_export_that_was_under_way_at_a_withdrawal_is_erased(make_study, listener, just_before):
    study = make_study()
    rater = listener(study)
    rater.finish()
    before = set(stored_names())
    just_before(exports, "store", withdrawal(rater))
    exports.request_export(study, Export.Kind.REPORT)
    work("export", "forget")
    assert rater.reply["outcome"] == "withdrew"
    assert set(stored_names()) == before


def test_so_are_results(make_study, listener, just_before):
    from annotate.results import clip_findings

    study = make_study()
    rater = listener(study)
    rater.finish()
    just_before(clip_findings, "clip_findings", withdrawal(rater))
    report_on(study.asked[0], Viewpoint())
    work("report", "forget")
    assert rater.reply["outcome"] == "withdrew"
    assert Report.objects.get().sections == []


def test_training_leaves_no_file_of_a_study_that_was_deleted_meanwhile(choir, just_before):  # noqa: F811
    def deletion():
        delete_study(choir)
        work("erase")

    just_before(training, "store", deletion)
    training.start(choir.asked[0], "evaluate", recipe={"folds": 2, "repeats": 1})
    work("train", "erase")
    assert list(stored_names()) == []


def test_nor_of_a_run_that_was_deleted_meanwhile(choir, just_before):  # noqa: F811
    before = set(stored_names())
    run = training.start(choir.asked[0], "evaluate", recipe={"folds": 2, "repeats": 1})
    just_before(training, "store", lambda: records.delete(run))
    work("train")
    assert not Run.objects.exists()
    assert set(stored_names()) == before


def test_a_repeat_whose_record_was_erased_does_not_run_on_other_votes(choir):  # noqa: F811
    training.start(choir.asked[0], "evaluate", recipe={"folds": 2, "repeats": 1})
    work("train")
    again = training.repeat(Run.objects.get())
    Run.objects.update(inputs="")
    work("train")
    assert "cannot be repeated" in Job.objects.get(pk=again.job_id).error


def test_the_name_of_an_unusable_file_goes_with_its_study(make_study):
    deleted, kept = make_study(clips=1), make_study(clips=1)
    for study, name in ((deleted, "Ann.wav"), (kept, "Bea.wav")):
        study.clips.update(file_name=name, original=study.clips.get().playable)
        queue_intake(list(study.clips.all()))
    work("intake")
    delete_study(deleted)
    work("erase")
    assert [job.error.split(":")[0] for job in Job.objects.exclude(error="")] == ["Bea.wav"]


def test_a_half_made_copy_of_a_study_goes_when_the_study_does(make_study, wait):
    half_made, study = make_study(), make_study()
    Study.objects.filter(pk=half_made.pk).update(slug=None)
    wait(days=2)
    delete_study(study)
    work("erase")
    assert not Study.objects.exists()


def test_an_upload_that_is_cut_off_at_its_very_end_leaves_no_copy(make_study, just_before):
    def stop():
        raise SystemExit

    upload = uploads.begin(make_study(), None)
    uploads.add_files(upload, {"files": [SimpleUploadedFile("notes.txt", b"private")]})
    uploads.hand_over(upload)
    just_before(uploads, "erase_folder", stop)
    with pytest.raises(SystemExit):
        work("upload")
    work("upload")
    assert list(stored_names("uploads")) == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are its own affair")
@pytest.mark.django_db(transaction=True)
def test_sqlites_files_keep_no_erased_words(make_study, listener):
    def on_disk(words):
        database = connection.settings_dict["NAME"]
        # Closing a file of the database would release this process's locks on it.
        return subprocess.run(["grep", "-q", words, database, f"{database}-wal"]).returncode == 0

    why = {"name": "why", "prompt": "Why do you say so?", "kind": "text"}
    study = make_study(questions=[TUNING, why])
    rater = listener(study)
    rater.answer({"tuning": "good", "why": "It is my sister"})
    assert on_disk("my sister")
    withdrawal(rater)()
    assert not on_disk("my sister")
    assert on_disk("Why do you say so")
    delete_study(study)
    work("erase")
    assert not on_disk("Why do you say so")
