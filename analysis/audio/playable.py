"""The copy of a recording that raters hear: one format, two channels, even loudness, no tags.

Loudness is ITU-R BS.1770 integrated loudness of the two channels as they are delivered. Only a
plain gain is ever applied, since a limiter would change the performance being judged: a recording
whose peaks leave no room stays below the target instead.
"""

import io
from dataclasses import dataclass

import av
import numpy as np
import soxr

from analysis.audio.decoding import Recording, decode
from analysis.errors import EarpanelError

TARGET_LUFS = -23.0
PEAK_CEILING = 10 ** (-1 / 20)
TOLERANCE_DB = 0.25
MIN_SECONDS = 0.1
SILENT_PEAK = 10 ** (-70 / 20)
# A channel this far below the other is an input that was left unplugged.
DEAD_CHANNEL_RATIO = 10 ** (-30 / 20)
MP3_RATES = (44100, 48000)
MP3_QUALITY = 2  # LAME's V2, about 190 kbit/s on stereo music
FFMPEG_QUALITY_SCALE = 118
LOUDNESS_BLOCK_SECONDS = 0.4


@dataclass(frozen=True)
class PlayableCopy:
    """`loudness` is in LUFS, and None for silence."""

    content: bytes
    suffix: str
    duration: float
    loudness: float | None


def playable_copy(
    recording: Recording, *, lossless: bool = False, even_loudness: bool = True
) -> PlayableCopy:
    """Encode `recording` as MP3, or as 24-bit FLAC at its own rate if `lossless`."""
    if recording.duration < MIN_SECONDS:
        raise EarpanelError(
            f"{recording.name}: it is too short to be a clip, which needs {MIN_SECONDS} s or more."
        )
    samples, rate = _two_channels(recording, mend_dead_channel=even_loudness), recording.rate
    if not lossless and rate not in MP3_RATES:
        samples, rate = soxr.resample(samples, rate, MP3_RATES[0]), MP3_RATES[0]

    gain, loudness = _wanted_gain(samples, rate, even_loudness)
    content = _encode(samples * gain, rate, lossless)
    if not lossless:
        # MP3 moves the peaks and drops the highest frequencies, so check what will be heard.
        heard = decode(io.BytesIO(content), name=recording.name).samples.T
        correction, loudness = _wanted_gain(heard, rate, even_loudness)
        if abs(20 * np.log10(correction)) > TOLERANCE_DB:
            content = _encode(samples * (gain * correction), rate, lossless)
    return PlayableCopy(content, ".flac" if lossless else ".mp3", recording.duration, loudness)


def _wanted_gain(samples: np.ndarray, rate: int, even_loudness: bool) -> tuple[float, float | None]:
    """The gain to apply, and the loudness that it leads to."""
    peak, loudness = _peak(samples), integrated_loudness(samples, rate)
    if loudness is None:
        return 1.0, None
    if even_loudness:
        gain = min(10 ** ((TARGET_LUFS - loudness) / 20), PEAK_CEILING / peak)
    else:
        gain = 1.0 if peak <= 1 else PEAK_CEILING / peak
    return gain, float(loudness + 20 * np.log10(gain))


def integrated_loudness(samples: np.ndarray, rate: int) -> float | None:
    """The loudness in LUFS of `samples` (frames × channels), or None if they are silent."""
    import pyloudnorm  # which takes a second, and a report reads only this module's constants

    peak = _peak(samples)
    if peak < SILENT_PEAK:
        return None
    # Measured at full scale, so that the standard's gate at -70 LUFS spares a quiet recording.
    repeats = int(LOUDNESS_BLOCK_SECONDS * rate / len(samples)) + 1
    at_full_scale = pyloudnorm.Meter(rate).integrated_loudness(
        np.tile(samples / peak, (repeats, 1))
    )
    return float(at_full_scale + 20 * np.log10(peak)) if np.isfinite(at_full_scale) else None


def _two_channels(recording: Recording, *, mend_dead_channel: bool) -> np.ndarray:
    """Frames × 2. Stereo stays as it is; anything else is heard in both ears."""
    if len(recording.samples) != 2:
        return np.column_stack([recording.mono()] * 2)
    levels = recording.samples.std(axis=1)
    if mend_dead_channel and levels.min() < DEAD_CHANNEL_RATIO * levels.max():
        return np.column_stack([recording.samples[levels.argmax()]] * 2)
    return np.ascontiguousarray(recording.samples.T)


def _peak(samples: np.ndarray) -> float:
    return float(max(samples.max(), -samples.min()))


def _encode(samples: np.ndarray, rate: int, lossless: bool) -> bytes:
    output = io.BytesIO()
    untagged = {"fflags": "+bitexact", "metadata_header_padding": "0"}
    if not lossless:
        untagged["id3v2_version"] = "0"
    with av.open(output, "w", "flac" if lossless else "mp3", container_options=untagged) as file:
        if lossless:
            stream = file.add_stream("flac", rate=rate, layout="stereo", format="s32")
        else:
            quality = {
                "flags": "+qscale",
                "global_quality": f"{MP3_QUALITY * FFMPEG_QUALITY_SCALE}",
            }
            stream = file.add_stream("libmp3lame", rate=rate, layout="stereo", options=quality)
        assert isinstance(stream, av.AudioStream)
        for start in range(0, len(samples), rate):
            second = samples[start : start + rate].astype(np.float32).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(second, format="flt", layout="stereo")
            frame.sample_rate = rate
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return output.getvalue()
