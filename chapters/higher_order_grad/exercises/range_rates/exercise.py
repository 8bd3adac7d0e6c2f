from collections.abc import Iterator

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, hard

from ..shared import JVP_ADVICE, ByHand


def _ranges(path: ByHand, t: float, microphones: np.ndarray) -> np.ndarray:
    return np.array([np.linalg.norm(path.value(t) - microphone) for microphone in microphones])


def _range_rates(path: ByHand, t: float, microphones: np.ndarray) -> np.ndarray:
    return (path.value(t) - microphones) @ path.first(t) / _ranges(path, t, microphones)


def _range_cases(rng: np.random.Generator) -> Iterator[Case]:
    straight = ByHand(lambda t: np.array([2 * t, 0]), lambda t: np.array([2, 0]))
    first = Case(
        path=Arg(lambda t: jnp.array([2 * t, 0]), straight, "t ↦ [2t, 0]"),
        t=1.5,
        microphones=np.array([[0.0, 0.0], [3.0, 1.0], [6.0, 4.0]]),
    )
    yield first
    circle = ByHand(lambda t: np.array([np.cos(t), np.sin(t)]), lambda t: np.array([-np.sin(t), np.cos(t)]))
    path = Arg(lambda t: jnp.array([jnp.cos(t), jnp.sin(t)]), circle, "t ↦ [cos t, sin t]")
    yield Case(path=path, t=0.5, microphones=rng.uniform(2, 4, (1, 2)))
    yield Case(path=path, t=-2.0, microphones=rng.uniform(2, 4, (257, 2)))
    around = np.array([[-1.0, 0.5], [0.25, -2.0], [3.0, 0.0]])
    yield hard.vary(first, {"t": 0.0, "microphones": around}, "Here `t` is 0, and the boat is moving.")
    turning = ByHand(lambda t: np.array([(t - 1.5) ** 2, 1]), lambda t: np.array([2 * (t - 1.5), 0]))
    path = Arg(lambda t: jnp.array([(t - 1.5) ** 2, 1]), turning, "t ↦ [(t − 1.5)², 1]")
    yield hard.vary(first, {"path": path}, "Here the boat is turning back, and is at rest for an instant.")
    yield hard.vary(
        first,
        {"path": path, "t": 1.5 + 2.0**-22},
        "Here the boat has just turned back, and moves very slowly. The rates are tiny, and need as many "
        "digits as any others.",
        scale=2.0**-21,
    )
    yield from hard.scales(first, "t", "microphones", power=0)
    yield hard.vary(
        first,
        {"t": 2000.15, "microphones": around + [4000, 0]},
        "Here the boat is near the microphones, and all are far from the origin. float32 has about seven "
        "digits, so subtract positions from one another before you square them.",
        slack=8e-3,
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        The boat is moving, and `path(t)` gives its position, of shape (2,), at the time t, a float.
        `microphones` has shape (m, 2), and the boat is not on any of them. Return, with shape (m,), how
        fast the distance to each microphone is growing at time `t`. (This sets the Doppler shift that
        each one hears.) Which mode does it in one pass?
    """,
    hints=[
        "Write the m distances as a function of the time alone. How many inputs and outputs has it?",
        "With one input, the Jacobian is a single column, and `jax.jvp` gives a column.",
        "`jax.jvp(distances, (t,), (1.0,))` returns the distances and their rates of change.",
    ],
    values=[
        Values(
            _range_cases,
            _range_rates,
            think="There should be one number for each microphone: the derivative of its distance in `t`.",
            mistakes=[
                Mistake(
                    _ranges,
                    "These are the distances, and not their rates of change. If you use `jax.jvp`, which of "
                    "its two results do you keep?",
                ),
                Mistake(
                    lambda path, t, microphones: t * _range_rates(path, t, microphones),
                    "These are the rates multiplied by `t`. Did you pass `t` as a tangent? A tangent is how "
                    "fast the input changes, and time passes at a rate of 1.",
                ),
                Mistake(
                    lambda *args: 2 * _ranges(*args) * _range_rates(*args),
                    "These are the rates of the squared distances. Take the root before you differentiate.",
                ),
                Mistake(
                    lambda *args: _range_rates(*args).sum(),
                    "This is the sum of the rates. Keep the m distances apart, and use `jax.jvp`.",
                ),
            ],
        )
    ],
    advice=JVP_ADVICE
    | {
        Raised.matching(
            "got tangent dtype int"
        ): "A tangent must have the dtype of its input, so that of a float is a float. Write 1.0, not 1."
    },
)
