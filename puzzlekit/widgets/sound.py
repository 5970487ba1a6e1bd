"""Three short sounds, made from sine waves."""

import io
import wave
from functools import cache

import ipywidgets as w
import numpy as np

RATE = 16_000
TUNES = {  # (hertz, seconds) for each note
    "select": [(880, 0.05)],
    "move": [(330, 0.08)],
    "win": [(523, 0.12), (659, 0.12), (784, 0.12), (1047, 0.35)],
}


@cache
def wav(name: str) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, RATE, 0, "NONE", ""))
        for hertz, seconds in TUNES[name]:
            time = np.arange(int(RATE * seconds)) / RATE
            loudness = np.minimum(time / 0.004, 1) * (1 - time / seconds) ** 2  # no clicks
            samples = 9000 * loudness * np.sin(2 * np.pi * hertz * time)
            sound.writeframes(samples.astype("<i2").tobytes())
    return file.getvalue()


class Speaker(w.Audio):
    def __init__(self) -> None:
        hidden = {"display": "none"}
        super().__init__(format="wav", autoplay=True, loop=False, controls=False, layout=hidden)
        self.on = False

    def switch(self, on: bool) -> None:
        self.on, self.value = on, b""

    def play(self, name: str) -> None:
        if self.on:
            # The browser plays a value only when it changes, so a repeat gets a silent extra byte.
            self.value = wav(name) + (b"\0" if self.value == wav(name) else b"")
