from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.chapters.jit_static_classes._methods import Method
from jaxbook.checking import Case, Exercise, Mistake, Technique, Values, hard, require
from jaxbook.errors import summarise_error

from ..shared import ORDINARY

_SPEED = Method(
    "Tyre", "speed", "To rebuild the object, JAX passes tracers to `tree_unflatten`. What meets them next?"
)
_INCH = 0.0254


def _tyre_speed(diameter: float, turns: float) -> float:
    return np.pi * _INCH * diameter * turns


def _tyre_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(diameter=20.0, turns=10.0))
    yield Case(diameter=rng.uniform(10, 30), turns=rng.uniform(5, 15))
    yield hard.vary(
        first, {"diameter": 26, "turns": -2.5}, "The diameter is an integer, and the car reverses."
    )
    yield hard.vary(
        first,
        {"diameter": np.float64(27.5)},
        "Here the diameter is a JAX array, as the starter allows. It is in inches all the same.",
    )
    yield from hard.scales(first, "diameter", power=1, factors=[2.0**-30, 2.0**20])


def _tyre_is_validated(answer: Any, _: np.random.Generator) -> None:
    for diameter in (-20.0, 0.0, -1, 0, -1e-9):
        try:
            answer(diameter)
        except ValueError:
            continue
        require(
            False,
            f"`Tyre({diameter})` raised no ValueError.\n\nKeep the check, and let only JAX go round it.",
        )


def _tyre_takes_any_leaves(answer: Any, _: np.random.Generator) -> None:
    tyre = answer(20.0)
    for what, change in {"placeholders": lambda _: object(), "negative arrays": jnp.negative}.items():
        try:
            jax.tree.map(change, tyre)
        except Exception as error:
            require(
                False,
                f"Rebuilding `Tyre(20.0)` with {what} as leaves raised {summarise_error(error)}\n\n"
                "Tracers are not the only strange leaves. Can `tree_unflatten` store them without looking?",
            )
    placeholders = [object() for _ in jax.tree.leaves(tyre)]
    rebuilt = jax.tree.unflatten(jax.tree.structure(tyre), placeholders)
    try:
        is_kept = list(map(id, jax.tree.leaves(rebuilt))) == list(map(id, placeholders))
    except Exception:
        is_kept = False
    require(
        is_kept,
        "`Tyre(20.0)` can be rebuilt with placeholders as leaves, but flattening it does not give them back."
        "\n\n`vmap` needs that, to match its axes to the leaves. Does either direction convert a leaf?",
    )


def _diameter_is_traced(answer: Any, _: np.random.Generator) -> None:
    _SPEED.require_one_trace(answer, [(20.0,), (26.0,)], 1.0, "Is the size static? It must be a leaf.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Tyres are sold by their `diameter` in inches, which is a positive number or scalar array. This class
        works in metres. `speed(turns)` is the car's speed in metres a second, at `turns` revolutions a
        second. It is right outside `jit`. Make it right inside too. There are two faults, and both show when
        JAX rebuilds the object.
    """,
    hints=[
        "Follow a `Tyre(20.0)` through `tree_flatten` and `tree_unflatten`. What is `metres` afterwards?",
        "`cls(*leaves)` runs `__init__` again, which checks a tracer, and takes metres for inches.",
        "In `tree_unflatten`, make an empty tyre with `object.__new__(cls)`, and set its `metres`.",
    ],
    values=[
        Values(
            _tyre_cases,
            _tyre_speed,
            call=lambda answer, diameter, turns: answer(diameter).speed(turns),
            shown="Tyre(diameter).speed(turns)",
            jit=False,
            think="One turn covers π × the diameter, and an inch is 0.0254 metres.",
        ),
        Values(
            _tyre_cases,
            _tyre_speed,
            call=lambda answer, diameter, turns: jax.tree.map(lambda x: x, answer(diameter)).speed(turns),
            shown="jax.tree.map(lambda x: x, Tyre(diameter)).speed(turns)",
            rule="Flattening and unflattening give the same tyre back.",
            jit=False,
            think="Does `tree_unflatten` exactly undo `tree_flatten`?",
            mistakes=[
                Mistake(
                    lambda diameter, turns: _tyre_speed(_INCH * diameter, turns),
                    "That is the speed if the inches are converted twice. Does the conversion run again when "
                    "JAX rebuilds the tyre, as it does if `__init__` is called?",
                )
            ],
        ),
        Values(
            lambda rng: [Case(settings=[(20.0,), (float(rng.uniform(10, 30)),)], turns=10.0)],
            lambda settings, turns: [_tyre_speed(diameter, turns) for (diameter,) in settings],
            call=_SPEED.in_turn,
            shown="[jitted(Tyre(*s), turns) for s in settings]",
            rule=ORDINARY,
            jit=False,
            think="It passed outside `jit`. Is the size a leaf, or hidden where the cache cannot see it?",
        ),
        Values(
            lambda rng: [Case(diameter=np.float64(rng.uniform(10, 30)), turns=10.0)],
            _tyre_speed,
            call=lambda answer, diameter, turns: _SPEED.after_a_trace(answer(diameter), turns),
            shown="Tyre(diameter).speed(turns)",
            rule="A tyre still works outside `jit` after a call of `jax.jit(tyre.speed)`.",
            jit=False,
            think="It was right the first time. Does a call of `speed` change the tyre?",
        ),
    ],
    techniques=[
        Technique("A new diameter of the same type causes no new trace.", _diameter_is_traced),
        Technique("A Python number that is not positive still raises ValueError.", _tyre_is_validated),
        Technique(
            "`jax.tree.map` can replace its leaves by negative arrays, or by `object()` placeholders.",
            _tyre_takes_any_leaves,
        ),
    ],
)
