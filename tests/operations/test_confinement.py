"""Nothing in an upload reaches a file outside it, or takes more than its share of the disk."""

import io
import stat
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.errors import EarpanelError
from annotate import disk
from annotate.archive import unpacking, uploads
from annotate.archive.unpacking import unpack
from annotate.jobs.running import finish_one
from annotate.studies.models import Clip, Study
from tests.operations.people import write_study, write_tune

QUESTION = 'ready_made = "tuning"'


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def files_of(content):
        (tmp_path / "sent.zip").write_bytes(content)
        return unpack(tmp_path / "sent.zip", tmp_path / "one" / "two" / "inside")

    return files_of


@pytest.fixture
def send(db, django_user_model):
    """Uploads a new study, and returns why it was refused, or what was noted."""

    def upload_files(files, paths=()):
        upload = uploads.begin(None, django_user_model.objects.create_user("owner"))
        sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
        uploads.add_files(upload, {"files": sent}, paths)
        uploads.hand_over(upload)
        finish_one(upload.job)
        upload.refresh_from_db()
        return upload.job.error or " ".join(upload.notes)

    return upload_files


@pytest.fixture
def private(tmp_path):
    """A folder of somebody else's, with a good file of every kind that a study can name."""
    write_study(tmp_path / "private", clips=["secret"], voted=True)
    (tmp_path / "private" / "clips.csv").write_text("clip,performer\nsecret,Ana\n")
    (tmp_path / "private" / "items.csv").write_text("name,prompt,kind\nage,Age?,number\n")
    return tmp_path / "private"


def test_a_zips_paths_and_links_all_end_up_inside_as_plain_files(unpacked, tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    names = ["../up", "a/../../../far", "..\\windows", f"{tmp_path}/absolute", "C:\\drive"]
    folder = unpacked(zipped({**dict.fromkeys(names, "x"), link: str(tmp_path)}))
    written = [path for path in tmp_path.rglob("*") if not path.is_dir() or path.is_symlink()]
    assert [path.name for path in written if not path.is_relative_to(folder)] == ["sent.zip"]
    assert len(written) == 7
    assert not any(path.is_symlink() for path in written)


@pytest.mark.parametrize(
    ("entries", "compression", "refusal"),
    [
        ({"silence.wav": bytes(2**21)}, zipfile.ZIP_DEFLATED, "200 times its own size"),
        (dict.fromkeys("abcd", ""), zipfile.ZIP_DEFLATED, "may hold 3 files"),
        ({"a": "x"}, zipfile.ZIP_BZIP2, "unusual compression"),
        ({"a/" * 1500 + "b": "x"}, zipfile.ZIP_DEFLATED, "50 deep"),
        ({"n" * 300: "x"}, zipfile.ZIP_DEFLATED, "name too long"),
    ],
    ids=["bomb", "many", "bzip2", "deep", "long name"],
)
def test_a_zip_past_a_limit_is_refused_before_it_is_unpacked(
    unpacked, tmp_path, monkeypatch, entries, compression, refusal
):
    monkeypatch.setattr(unpacking, "ALWAYS_ALLOWED_BYTES", 2**20)
    monkeypatch.setattr(unpacking, "MAX_FILES", 3)
    with pytest.raises(EarpanelError, match=f"^sent.zip: .*{refusal}"):
        unpacked(zipped(entries, compression))
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["sent.zip"]


def test_a_zip_that_understates_its_size_writes_no_more_than_it_stated(unpacked, tmp_path):
    size = 2**22
    content = zipped({"a.wav": bytes(size)})
    with pytest.raises(EarpanelError, match="damaged"):
        unpacked(content.replace(size.to_bytes(4, "little"), (100).to_bytes(4, "little")))
    assert sum(path.stat().st_size for path in tmp_path.rglob("a.wav")) <= 100


def test_a_zip_may_not_take_the_room_that_votes_need(unpacked, monkeypatch):
    monkeypatch.setattr(disk, "RESERVE_BYTES", 2**60)
    with pytest.raises(EarpanelError, match="no room"):
        unpacked(zipped({"a": "x"}))


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.dictionaries(st.integers(0, 220), st.integers(0, 255), min_size=1, max_size=3))
def test_a_damaged_zip_is_unpacked_or_refused_by_name(unpacked, changes):
    content = bytearray(zipped({"audio/a.wav": "sound" * 9, "b.csv": "clip\na\n"}))
    for place, byte in changes.items():
        content[place % len(content)] = byte
    try:
        outcome = "unpacked" if unpacked(content).is_dir() else ""
    except EarpanelError as error:
        outcome = str(error)
    assert outcome.startswith(("unpacked", "sent.zip: "))


@pytest.mark.parametrize("climb", ["", "../" * 30], ids=["absolute", "relative"])
@pytest.mark.parametrize(
    "line",
    [
        'clips = "{}/audio"',
        'clip_table = "{}/clips.csv"',
        'votes = "{}/votes.csv"',
        'questionnaire.file = "{}/items.csv"',
    ],
)
def test_an_uploaded_study_file_names_nothing_outside_the_upload(send, private, line, climb):
    text = f'title = "T"\n{line.format(climb + str(private))}\n{QUESTION}'
    assert "is outside the upload" in send({"study.toml": text.encode()})
    assert not Study.objects.exists()


def test_nor_does_its_clip_table(send, private, tmp_path):
    write_tune(tmp_path / "own.wav", 0)
    secret = private / "audio" / "secret.wav"
    table = f"clip,file,score\nown,,{secret}\nstolen,{secret},\nclimbed,{'../' * 30}{secret},\n"
    text = f'title = "T"\nclips = "audio"\nclip_table = "clips.csv"\n{QUESTION}'
    own = (tmp_path / "own.wav").read_bytes()
    entries = {"study.toml": text, "clips.csv": table, "audio/own.wav": own}
    assert "no file was found" in send({"study.zip": zipped(entries)})
    assert list(Clip.objects.values_list("name", "score")) == [("own", "")]


def test_nor_does_the_path_that_a_file_is_sent_under(send, tmp_path):
    text = f'title = "T"\n{QUESTION}'.encode()
    send({"study.toml": text, "x": b"x"}, ["study.toml", f"{'../' * 30}{tmp_path}/planted"])
    assert Study.objects.exists()
    assert not (tmp_path / "planted").exists()
