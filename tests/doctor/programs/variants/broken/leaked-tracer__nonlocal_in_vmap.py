"""A vmapped function hands back a second result through a nonlocal variable, which keeps a tracer."""

import jax
import jax.numpy as jnp

KIND = "leaked-tracer"
SILENT = True


def broken():
    def normalise_all(tracks):
        peak = None

        def normalise(track):
            nonlocal peak
            peak = jnp.abs(track).max()  # <- here
            return track / peak

        scaled = jax.vmap(normalise)(tracks)
        return {"tracks": scaled, "peak": peak}

    return normalise_all, (jnp.array([[1.0, -4.0], [2.0, 0.5]]),)


def fixed():
    def normalise_all(tracks):
        def normalise(track):
            peak = jnp.abs(track).max()
            return track / peak, peak

        scaled, peak = jax.vmap(normalise)(tracks)
        return {"tracks": scaled, "peak": peak}

    return normalise_all, (jnp.array([[1.0, -4.0], [2.0, 0.5]]),)
