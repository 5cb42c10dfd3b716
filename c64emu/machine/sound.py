"""The SID's output, as samples and as WAV files. None is made while nobody listens."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from c64emu.errors import InputError, StorageError
from c64emu.machine.engine import Engine, Steps, Task, Wait

DEFAULT_RATE = 44_100
RATES = range(8_000, 192_001)
SAMPLE_BYTES = 2
COLLECT_SECONDS = 0.25  # the core has room for a third of a second at the highest rate
KEPT_SECONDS = 300
LONGEST_WAV = (1 << 32) - 64  # bytes; the format counts them in 32 bits


class Sound:
    """Signed 16-bit mono, in step with emulated time. Listening changes nothing that the guest can see."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.rate = DEFAULT_RATE  # samples a second
        self._started = False
        self._kept = bytearray()
        self._recordings: list[Recording] = []
        self._collector: Task | None = None

    def start(self, rate: int = DEFAULT_RATE) -> None:
        """Keep the samples from now on, for `take`."""
        if self._started and rate != self.rate:
            self.stop()
        self._listen(rate)
        if not self._started:
            self._kept.clear()
        self._started = True

    def stop(self) -> None:
        """Keep no more. What has been kept can still be taken, and recordings go on."""
        self._collect()
        self._started = False
        self._release()

    def take(self) -> bytes:
        """The samples since the last take: at most the last five minutes of them."""
        self._collect()
        samples, self._kept = bytes(self._kept), bytearray()
        return samples

    def record(self, path: str | os.PathLike[str], rate: int | None = None) -> "Recording":
        """Write the sound from now on to a WAV file, until the result is closed or its `with` block ends."""
        self._listen(rate or (self.rate if self._collector else DEFAULT_RATE))
        try:
            self._recordings.append(Recording(self, path))
        finally:
            self._release()
        return self._recordings[-1]

    def close(self) -> None:
        """Stop, and finish every recording."""
        self.stop()
        for recording in tuple(self._recordings):
            recording.close()

    @contextmanager
    def across_time_jump(self) -> Iterator[None]:
        """Join the sound before the block to that after it, when the block restores another state."""
        listening = self._collector is not None
        self._collect()
        self._stop_listening()
        try:
            yield
        finally:
            if listening:
                self._listen(self.rate)

    def _listen(self, rate: int) -> None:
        engine = self._engine
        if rate not in RATES:
            raise InputError(f"the sample rate must be a whole number from {RATES[0]} to {RATES[-1]}, not {rate!r}")
        if not self._collector:
            self.rate = int(rate)
            engine.bus.sid.listen(self.rate, engine.model.hz, engine.now)
            self._collector = engine.start(self._keep_collecting())
        elif rate == self.rate:
            self._collect()
        else:
            raise InputError(f"sound is being made at {self.rate} samples a second; finish that, or use the same rate")

    def _release(self) -> None:
        if not self._started and not self._recordings:
            self._stop_listening()

    def _stop_listening(self) -> None:
        if self._collector:
            self._collector.cancel()
            self._collector = None
            self._engine.bus.sid.listen(0, 0, self._engine.now)

    def _keep_collecting(self) -> Steps:
        while True:
            yield Wait(self._engine.after(COLLECT_SECONDS))
            self._collect()

    def _collect(self) -> None:
        if not self._collector:
            return
        sid = self._engine.bus.sid
        sid.catch_up(self._engine.now)
        samples = bytes(sid.sampler.samples[: sid.sampler.sample_count])
        sid.sampler.sample_count = 0
        if self._started:
            self._kept += samples
            del self._kept[: -KEPT_SECONDS * self.rate * SAMPLE_BYTES]
        for recording in self._recordings:
            recording._append(samples)

    def _finish(self, recording: "Recording") -> None:
        self._collect()
        self._recordings.remove(recording)
        self._release()


class Recording:
    """A WAV file that is being written. It can be played at any time, up to the last quarter of a second."""

    def __init__(self, sound: Sound, path: str | os.PathLike[str]) -> None:
        import wave

        self.path = os.fspath(path)
        self._sound = sound
        self._failure: str | None = None
        try:
            self._file = open(self.path, "wb")  # noqa: PTH123, SIM115
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from None
        self._wave = wave.Wave_write(self._file)
        self._wave.setparams((1, SAMPLE_BYTES, sound.rate, 0, "NONE", ""))
        self._append(b"")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the file. If it could not be written to the end, this says so."""
        if self._file.closed:
            return
        self._sound._finish(self)
        with suppress(OSError), self._file:  # every write has been flushed, or its failure noted
            self._wave.close()
        if self._failure:
            raise StorageError(f"cannot write all of {self.path}: {self._failure}")

    def _append(self, samples: bytes) -> None:
        if self._wave.tell() * SAMPLE_BYTES + len(samples) > LONGEST_WAV:
            self._failure = "a WAV file ends at 4 GiB"
        if not self._failure:
            try:
                self._wave.writeframes(samples)
                self._file.flush()
            except OSError as error:
                self._failure = error.strerror
