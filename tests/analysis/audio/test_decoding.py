import socket
import struct

import numpy as np
import pytest

from analysis.audio import decoding
from analysis.audio.decoding import Recording, decode
from analysis.audio.take import Take
from analysis.errors import EarpanelError
from tests.analysis.audio.made import save_audio, tone


@pytest.mark.parametrize("suffix", ["wav", "flac", "aiff", "ogg", "mp3"])
def test_a_file_gives_back_its_sound_whatever_it_is_called(tmp_path, suffix):
    made = tone(220)
    heard = decode(save_audio(tmp_path / f"a.{suffix}", made).rename(tmp_path / "take:1.m4a"))
    assert (heard.rate, heard.duration) == (made.rate, pytest.approx(1, abs=0.01))
    assert np.corrcoef(heard.samples[0, :16_000], made.samples[0])[0, 1] > 0.99


def test_every_real_format_opens(real_data):
    durations = {file.name: decode(file).duration for file in real_data.glob("formats/audio/*")}
    assert durations.pop("a-few-samples.wav") < 0.01
    assert min(durations.values()) >= 1
    lena = [seconds for name, seconds in durations.items() if name.startswith("lena")]
    assert lena == pytest.approx([12.27] * 6, abs=0.07)


def test_tags_that_are_not_utf8_do_no_harm(tmp_path):
    file = save_audio(tmp_path / "a.wav", tone(220))
    content, tag = file.read_bytes(), b"LIST\x10\0\0\0INFOINAM\x04\0\0\0\xe9t\xe9\0"
    size = struct.pack("<I", len(content) - 8 + len(tag))
    file.write_bytes(b"RIFF" + size + content[8:36] + tag + content[36:])
    assert decode(file).duration == 1


def test_channels_that_cancel_are_still_analysed():
    left = tone(220).samples[0]
    contour = Take(Recording(np.stack([left, -left]), 16_000)).contour
    assert np.median(contour.hz) == pytest.approx(220, abs=0.1)


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"words " * 99, "not audio")])
def test_a_broken_file_is_named(tmp_path, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(EarpanelError, match=rf"a\.wav: .*{cause}"):
        decode(tmp_path / "a.wav")


@pytest.mark.parametrize("name", ["list.wav", "list.m3u8", "list.ffconcat"])
@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile '{}'\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch, playlist, name):
    monkeypatch.chdir(tmp_path)
    save_audio(tmp_path / "private.mp3", tone(220))
    with socket.create_server(("127.0.0.1", 0)) as server:
        for entry in ("private.mp3", f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"):
            (tmp_path / name).write_text(playlist.format(entry))
            with pytest.raises(EarpanelError, match="not audio"):
                decode(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_over_an_hour_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    file = save_audio(tmp_path / "a.flac", Recording(np.zeros((1, 3_700_000), np.float32), 1000))
    monkeypatch.delattr(decoding, "_frames")
    with pytest.raises(EarpanelError, match=r"a\.flac: it lasts over 60 minutes"):
        decode(file)


@pytest.mark.parametrize("suffix", ["wav", "mp3"])
def test_a_caller_may_set_a_lower_limit(tmp_path, suffix):
    file = save_audio(tmp_path / f"a.{suffix}", tone(220, 3))
    assert decode(file, max_seconds=4).duration == 3
    with pytest.raises(EarpanelError, match="over 2 seconds"):
        decode(file, max_seconds=2)


@pytest.mark.parametrize(("start", "end"), [(-1, None), (1, None), (0.5, 0.5), (None, np.nan)])
def test_an_excerpt_must_hold_something(start, end):
    with pytest.raises(EarpanelError, match="excerpt"):
        tone(220).excerpt(start, end)
