"""A method jitted with static self keeps using the old value of an attribute."""

from functools import partial
from typing import NamedTuple

import jax

SOURCE = "https://github.com/PlasmaControl/DESC/pull/310"
KIND = "stale-capture"
SILENT = True


def broken():
    class Thermostat:
        target = 20.0

        @partial(jax.jit, static_argnums=0)
        def power(self, room):
            return 2 * (self.target - room)  # <- here

    def day_and_night(room):
        unit = Thermostat()
        day = unit.power(room)
        unit.target = 16.0
        return day, unit.power(room)

    return day_and_night, (15.0,)


def fixed():
    class Thermostat(NamedTuple):
        target: float = 20.0

        @jax.jit
        def power(self, room):
            return 2 * (self.target - room)

    def day_and_night(room):
        unit = Thermostat()
        return unit.power(room), unit._replace(target=16.0).power(room)

    return day_and_night, (15.0,)
