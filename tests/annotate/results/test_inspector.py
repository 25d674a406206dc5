import pytest
import soundfile

from analysis.audio.voice import RATE, SungNote, Voice, sing
from annotate.results import measuring
from annotate.results.models import Measurement
from annotate.studies.storage import folder_of, store_path
from tests.choir_study import body, work


def address(clip):
    return f"/studies/{clip.study.slug}/clips/{clip.pk}/"


def test_a_clip_is_shown_against_the_study_with_its_votes_figures_and_tone(choir, owner):
    work("describe")
    clean, wild = (owner.get(address(choir.clips.get(name=n))) for n in ("take03", "take05"))
    assert not clean.context["drawing"]["passages"]
    assert wild.context["drawing"]["passages"]
    errors = [page.context["families"]["intonation"][0] for page in (clean, wild)]
    assert errors[0]["at"] < errors[0]["box"][2] < errors[1]["at"]
    assert [group["bars"] for group in wild.context["votes"][0]["groups"]] == [
        [("good", 0), ("bad", 3)]
    ] * 2
    here = wild.request["PATH_INFO"]
    assert body(owner.get(f"{here}figures/histogram.pdf")).startswith(b"%PDF")
    assert len(body(owner.get(f"{here}sound/?contour"))) > 10_000


@pytest.mark.usefixtures("no_figures")
def test_tracking_again_changes_that_clip_alone(choir, owner, tmp_path):
    soundfile.write(tmp_path / "a.wav", sing([SungNote(57, 0.8, "a")], Voice(), seed=1), RATE)
    clip = choir.clips.first()
    clip.file_name, clip.original = (
        "a.wav",
        store_path(tmp_path / "a.wav", folder=folder_of(choir.pk)),
    )
    clip.save()
    work("describe")
    assert owner.get(address(clip)).context["drawing"]["notes"][0]["midi"] == pytest.approx(
        57, abs=0.2
    )

    form = {"method": "swift-f0", "min_hz": 900, "max_hz": 800, "voicing": 0.6}
    assert "It must rise" in owner.post(address(clip), form).text
    owner.post(address(clip), form | {"max_hz": 2000})
    assert measuring.unmeasured(choir) == [clip]
    assert all(note["midi"] > 80 for note in owner.get(address(clip)).context["drawing"]["notes"])
    owner.post(address(clip), {"reset": ""})
    assert owner.get(address(clip)).context["drawing"]["notes"][0]["midi"] == pytest.approx(
        57, abs=0.2
    )


def test_a_broken_file_has_its_cause_and_no_values(choir, owner, tmp_path):
    (tmp_path / "a.wav").write_text("not sound")
    clip = choir.clips.first()
    clip.file_name, clip.original = (
        "a.wav",
        store_path(tmp_path / "a.wav", folder=folder_of(choir.pk)),
    )
    clip.save()
    assert "a.wav: this is not audio" in owner.get(address(clip)).text
    assert Measurement.objects.get(clip=clip).values == {}
