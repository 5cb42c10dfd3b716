"""Plays the SID's samples on the host's sound device, if it has one."""

import sys
from array import array
from contextlib import suppress
from threading import Lock

import pygame
from pygame._sdl2 import audio, sdl2

from c64emu.machine.sound import DEFAULT_RATE, Sound

CHUNK = 1024  # samples that the device takes at a time
RESERVE = DEFAULT_RATE * 70 // 1000  # samples kept in hand, against a late frame
MOST = 5 * RESERVE
FADE = 256
QUIET = 64  # a smaller swing than this is no reason to open the device


class SampleBuffer:
    """Samples on their way from the machine to the device, whose clocks never quite agree."""

    def __init__(self) -> None:
        self._samples = array("h")
        self._lock = Lock()
        self._playing = False
        self._last = 0

    def put(self, samples: "array[int]") -> None:
        """Keep the reserve steady by dropping or repeating a sample where the wave is flattest, which is not heard."""
        with self._lock:
            surplus = len(self._samples) + len(samples) // 2 - RESERVE
            if self._playing and abs(surplus) > CHUNK and len(samples) > 1:
                at = min(range(1, len(samples)), key=lambda at: abs(samples[at] - samples[at - 1]))
                samples[at : at + 1] = array("h", [] if surplus > 0 else [samples[at]] * 2)
            self._samples += samples
            if len(self._samples) > MOST:
                del self._samples[:-RESERVE]
                self._playing = False

    def get(self, count: int) -> "array[int]":
        """When there are too few, fade out and wait for the reserve to fill, then fade in."""
        with self._lock:
            was_playing = self._playing
            self._playing = len(self._samples) >= (count if was_playing else RESERVE)
            chunk = array("h", bytes(2 * count))
            if self._playing:
                chunk, self._samples = self._samples[:count], self._samples[count:]
            if self._playing != was_playing:
                for at in range(min(FADE, count)):
                    chunk[at] = (chunk[at] * at + self._last * (FADE - at)) // FADE
            self._last = chunk[-1]
            return chunk


class Speaker:
    """The device is opened at the first sound, so a silent program neither waits for it nor holds it."""

    def __init__(self, sound: Sound) -> None:
        self.sound = sound
        self.muted = False
        self._buffer = SampleBuffer()
        self._device: audio.AudioDevice | None = None
        self._listening = self._absent = False

    def listen(self, wanted: bool) -> None:
        wanted = wanted and not (self.muted or self._absent)
        if wanted and not self._listening:
            self.sound.start(DEFAULT_RATE)
        elif self._listening and not wanted:
            self.sound.stop()
        self._listening = wanted

    def play(self) -> None:
        if not self._listening or not (samples := array("h", self.sound.take())):
            return
        if not self._device and max(samples) - min(samples) > QUIET:
            self._open()
        if self._device:
            self._buffer.put(samples)

    def _open(self) -> None:
        with suppress(pygame.error, sdl2.error):
            sdl2.init_subsystem(sdl2.INIT_AUDIO)
            # On Windows SDL would wait eight seconds for a device to appear. Elsewhere an unlisted one may open.
            if sys.platform != "win32" or audio.get_audio_device_names(False):
                self._device = audio.AudioDevice(None, False, DEFAULT_RATE, audio.AUDIO_S16, 1, CHUNK, 0, self._fill)
                self._device.pause(0)
        self._absent = not self._device

    def _fill(self, _device: audio.AudioDevice, buffer: memoryview) -> None:
        buffer[:] = self._buffer.get(len(buffer) // 2).tobytes()

    def close(self) -> None:
        self.listen(False)
        if self._device:
            self._device.close()
