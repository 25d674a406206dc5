"""Audio files to samples, at the rate and with the channels that were recorded."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from analysis.errors import EarpanelError

MAX_SECONDS = 3600
MAX_SAMPLES = MAX_SECONDS * 48_000 * 2
"""Over all channels: an hour of stereo at 48 kHz."""

# Only containers that hold their own sound: a playlist would open other files or addresses.
_CONTAINERS = "wav,w64,aiff,au,caf,flac,wv,mp3,aac,mov,amr,asf,ogg,matroska"
_MAX_DAMAGED_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class Recording:
    """`samples` is float32, channels × frames, with full scale at 1; `rate` is in Hz."""

    samples: NDArray[np.float32]
    rate: int
    name: str = "the recording"

    @property
    def duration(self) -> float:
        """In seconds."""
        return self.samples.shape[1] / self.rate

    def excerpt(self, start: float | None = None, end: float | None = None) -> "Recording":
        """The part between two times in seconds. An end past the last sample means the end."""
        check_excerpt(self.name, start, end, self.duration)
        last = None if end is None else round(min(end, self.duration) * self.rate)
        samples = self.samples[:, round((start or 0) * self.rate) : last]
        return Recording(samples, self.rate, self.name)

    def mono(self) -> NDArray[np.float32]:
        """The channels' mean, after turning over any that would cancel the loudest one."""
        if len(self.samples) == 1:
            return self.samples[0]
        products = self.samples @ self.samples.T
        signs = np.where(products[products.diagonal().argmax()] < 0, -1, 1)
        return (signs / len(signs)).astype(np.float32) @ self.samples


def check_excerpt(name: str, start: float | None, end: float | None, duration: float) -> None:
    """Refuses times that cut nothing out of a take that lasts `duration` seconds."""
    if start is not None and not start >= 0:
        raise EarpanelError(f"{name}: the excerpt starts at {start:g} s; give 0 or more.")
    if start and start >= duration:
        raise EarpanelError(
            f"{name}: the excerpt starts at {start:g} s, but it lasts only {duration:.2f} s."
        )
    if end is not None and not end > (start or 0):
        raise EarpanelError(
            f"{name}: the excerpt ends at {end:g} s, which is not after its start, "
            f"{start or 0:g} s."
        )


def decode(
    source: Path | BinaryIO, *, name: str | None = None, max_seconds: float = MAX_SECONDS
) -> Recording:
    """The first sound track of a file, whatever its extension says. Errors begin with `name`."""
    name = name or (source.name if isinstance(source, Path) else "the recording")
    try:
        # Opened here, so that FFmpeg never reads a name such as "take:1.wav" as an address.
        with (
            source.open("rb") if isinstance(source, Path) else nullcontext(source) as file,
            _open(file, name) as container,
        ):
            return _read(container, name, min(max_seconds, MAX_SECONDS))
    except av.FFmpegError as error:
        raise EarpanelError(
            f"{name}: this is not audio in a known format, or it is damaged. "
            "WAV, FLAC, AIFF, MP3, M4A, Ogg and WebM are among those that work."
        ) from error
    except OSError as error:
        raise EarpanelError(f"{name}: it cannot be read ({error.strerror}).") from error


def _open(file: BinaryIO, name: str) -> InputContainer:
    if not file.read(1):
        raise EarpanelError(f"{name}: the file is empty.")
    file.seek(0)
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "none"}
    return av.open(file, "r", container_options=options)


def _read(container: InputContainer, name: str, max_seconds: float) -> Recording:
    if not container.streams.audio or container.streams.audio[0].codec_context is None:
        raise EarpanelError(f"{name}: the file has no sound track that can be decoded.")
    codec = container.streams.audio[0].codec_context
    # MP3 and AAC without an index state a guess from their first bit rate, so they are counted.
    if container.duration and container.format.name not in ("mp3", "aac"):
        _check_size(
            name, container.duration / av.time_base, codec.sample_rate * codec.channels, max_seconds
        )
    interleaved = bytearray()  # grows in place, where joining pieces would double the memory
    rate = channels = 0
    for frame in _as_float(_frames(container, name)):
        rate, channels = frame.sample_rate, frame.layout.nb_channels
        interleaved += memoryview(frame.planes[0])[: 4 * channels * frame.samples]
        _check_size(name, len(interleaved) / (4 * channels * rate), channels * rate, max_seconds)
    if not interleaved:
        raise EarpanelError(f"{name}: the file holds no sound.")
    samples = np.frombuffer(interleaved, np.float32)
    samples[~np.isfinite(samples)] = 0
    return Recording(samples.reshape(-1, channels).T, rate, name)


def _check_size(name: str, seconds: float, samples_a_second: int, max_seconds: float) -> None:
    limit = min(max_seconds, MAX_SAMPLES / max(samples_a_second, 1))
    if seconds > limit:
        length = f"{limit / 60:.0f} minutes" if limit >= 120 else f"{limit:.0f} seconds"
        which = " at its sample rate and number of channels" if limit < max_seconds else ""
        raise EarpanelError(
            f"{name}: it lasts over {length}, the limit{which}. Cut it into shorter files."
        )


def _frames(container: InputContainer, name: str) -> Iterator[av.AudioFrame]:
    """Decodes packet by packet. A damaged one becomes silence, so that later times stay true."""
    packets = damaged = 0
    frame = None
    for packet in container.demux(container.streams.audio[0]):
        packets += 1
        try:
            for frame in packet.decode():
                yield frame
        except av.FFmpegError:
            damaged += 1
            if frame is not None and packet.size:
                yield _silence_like(frame)
    if damaged > max(1, _MAX_DAMAGED_SHARE * packets):
        raise EarpanelError(f"{name}: {damaged / packets:.0%} of the file is damaged.")


def _silence_like(frame: av.AudioFrame) -> av.AudioFrame:
    silence = av.AudioFrame("flt", frame.layout, frame.samples)
    silence.sample_rate = frame.sample_rate
    silence.planes[0].update(bytes(silence.planes[0].buffer_size))
    return silence


def _as_float(frames: Iterator[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Interleaved float32 in the first frame's rate and layout, which joined MP3s may leave."""
    first = resampler = current = None
    for frame in frames:
        first = first or frame
        kind = (frame.format.name, frame.layout.name, frame.sample_rate)
        if resampler is None or kind != current:
            if resampler is not None:
                yield from resampler.resample(None)
            resampler, current = av.AudioResampler("flt", first.layout, first.sample_rate), kind
        yield from resampler.resample(frame)
    if resampler is not None:
        yield from resampler.resample(None)
