from collections.abc import Iterator

import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values

from ..shared import JVP_ADVICE, ByHand


def _ranges(path: ByHand, t: float, microphones: np.ndarray) -> np.ndarray:
    return np.array([np.linalg.norm(path.value(t) - microphone) for microphone in microphones])


def _range_rates(path: ByHand, t: float, microphones: np.ndarray) -> np.ndarray:
    return (path.value(t) - microphones) @ path.first(t) / _ranges(path, t, microphones)


def _range_cases(rng: np.random.Generator) -> Iterator[Case]:
    straight = ByHand(lambda t: np.array([2 * t, 0]), lambda t: np.array([2, 0]))
    yield Case(
        path=Arg(lambda t: jnp.array([2 * t, 0]), straight, "t ↦ [2t, 0]"),
        t=1.5,
        microphones=np.array([[0.0, 0.0], [3.0, 1.0], [6.0, 4.0]]),
    )
    circle = ByHand(lambda t: np.array([np.cos(t), np.sin(t)]), lambda t: np.array([-np.sin(t), np.cos(t)]))
    path = Arg(lambda t: jnp.array([jnp.cos(t), jnp.sin(t)]), circle, "t ↦ [cos t, sin t]")
    yield Case(path=path, t=0.5, microphones=rng.uniform(2, 4, (1, 2)))
    yield Case(path=path, t=-2.0, microphones=rng.uniform(2, 4, (7, 2)))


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
                Mistake(_ranges, "These are the distances. `jvp` returns a pair, with the rates second."),
                Mistake(
                    lambda path, t, microphones: t * _range_rates(path, t, microphones),
                    "Your rates are multiplied by `t`. The tangent is how fast the input changes, and "
                    "time passes at a rate of 1.",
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
        ): "A tangent has the dtype of its input, and `t` is a float. Write 1.0, not 1."
    },
)
