"""A recording's samples, a block at a time, so that memory does not grow with its length."""

import wave
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from ingest.speech import RATE
from records.errors import RingtraceError

LONGEST_HOURS = 6
BAD_SHARE = 0.02  # of the packets; a good file may have a stray one, such as a tag at its end
BLOCK = 512 * 256  # samples

# FFmpeg goes by content, not name, and some of its formats are lists of other files and addresses to open.
_FORMATS = "mp3,mov,wav,w64,amr,aac,ogg,flac,asf,matroska,caf,aiff,au"
_PLAYED_AS = {
    ("mp3", "mp3"): "audio/mpeg",
    ("mov", "aac"): "audio/mp4",
    ("wav", "pcm_s16le"): "audio/wav",
    ("flac", "flac"): "audio/flac",
}
_TOO_LONG = f"the recording is longer than {LONGEST_HOURS} hours; split it"
_DAMAGED = "the recording is damaged, or is no recording"


class Sound:
    def __init__(self, content: bytes) -> None:
        self._content = content
        with self._opened() as container:
            if not container.streams.audio:
                raise RingtraceError("it has no sound track")
            codec = container.streams.audio[0].codec_context
            if codec is None:
                raise RingtraceError("its sound is in a codec that cannot be decoded; save it as .wav")
            self.channels = 2 if codec.layout.nb_channels == 2 else 1
            self.stated_seconds = (container.duration or 0) / av.time_base
            # None where a browser cannot be relied on to play the file as it is.
            self.media_type = _PLAYED_AS.get(
                (container.format.name.split(",")[0], codec.codec.canonical_name)
            )
        self.bad_packets = 0

    def blocks(self) -> Iterator[np.ndarray]:
        """[channels, BLOCK] at RATE, between -1 and 1. The last is shorter."""
        fifo = av.AudioFifo()
        for frame in self._resampled():
            frame.pts = None
            fifo.write(frame)
            if fifo.samples_written > LONGEST_HOURS * 3600 * RATE:
                raise RingtraceError(_TOO_LONG)
            while block := fifo.read(BLOCK):
                yield _samples(block)
        if not fifo.samples_written:
            raise RingtraceError("the recording is empty")
        if rest := fifo.read():
            yield _samples(rest)

    def write_wav(self, file: IO[bytes]) -> None:
        with wave.open(file, "wb") as out:
            out.setparams((self.channels, 2, RATE, 0, "NONE", ""))
            for block in self.blocks():
                out.writeframes((block.T * 32767).astype(np.int16).tobytes())

    def _resampled(self) -> Iterator[av.AudioFrame]:
        resampler, source = None, None
        for frame in self._frames():
            # Recordings that were joined end to end may change their rate half-way.
            if (kind := (frame.format.name, frame.layout.name, frame.sample_rate)) != source:
                yield from resampler.resample(None) if resampler else ()
                resampler, source = (
                    av.AudioResampler("fltp", ("mono", "stereo")[self.channels - 1], RATE),
                    kind,
                )
            frame.pts = None
            try:
                yield from resampler.resample(frame) if resampler else ()
            except (av.FFmpegError, ValueError) as error:
                raise RingtraceError(f"{_DAMAGED}: its samples cannot be read") from error
        yield from resampler.resample(None) if resampler else ()

    def _frames(self) -> Iterator[av.AudioFrame]:
        packets = self.bad_packets = 0
        with self._opened() as container:
            for packet in container.demux(container.streams.audio[0]):
                packets += 1
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.bad_packets += 1
        if self.bad_packets > max(1, BAD_SHARE * packets):
            raise RingtraceError(f"{_DAMAGED}: {self.bad_packets:,} of its {packets:,} packets do not decode")

    @contextmanager
    def _opened(self) -> Iterator[InputContainer]:
        options = {"format_whitelist": _FORMATS, "protocol_whitelist": "none"}
        try:
            with av.open(BytesIO(self._content), "r", container_options=options) as container:
                yield container
        except (av.FFmpegError, ValueError, OverflowError) as error:
            raise RingtraceError(f"{_DAMAGED}; see whether a player opens it") from error


def _samples(frame: av.AudioFrame) -> np.ndarray:
    return np.nan_to_num(frame.to_ndarray()).clip(-1, 1)
