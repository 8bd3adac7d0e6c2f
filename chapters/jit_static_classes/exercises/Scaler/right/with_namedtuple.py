# A function that builds a pytree will do.
from typing import NamedTuple


class Times(NamedTuple):
    gain: float

    def apply(self, x):
        return self.gain * x


def Scaler(factor, mode):
    return Times(factor if mode == "mul" else 1 / factor)
