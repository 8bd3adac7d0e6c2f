from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, floats, no_loop

_ONE_MEMBER = "`network` takes one member and one example, but was given a batch."


def _linear(params: Any, image: Any) -> Any:
    if np.ndim(params["w"]) != 2 or np.ndim(image) != 1:
        raise ValueError(_ONE_MEMBER)
    return image @ params["w"] + params["b"]


def _doubt_case(w: Any, b: Any, examples: Any, think: str = "") -> Case:
    return Case(
        network=Arg(_linear, _linear, 'lambda params, x: x @ params["w"] + params["b"]'),
        team={"w": np.array(w, float), "b": np.array(b, float)},
        examples=np.array(examples, float),
        think=think,
    )


def _doubt_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _doubt_case([[[2, 0]], [[0, 1]]], np.zeros((2, 2)), [[0], [1], [3]])
    yield _doubt_case(
        [[[1000, 0, -1000]], [[0, 1000, -1000]]],
        np.zeros((2, 3)),
        [[1], [-1]],
        "Some probabilities round to 0 here, and 0 × log(0) is NaN unless you see to it.",
    )
    yield _doubt_case(rng.normal(size=(4, 3, 5)), rng.normal(size=(4, 5)), rng.normal(size=(7, 3)))


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


def _entropy(probabilities: np.ndarray) -> float:
    return -sum(p * np.log(p) for p in probabilities if p > 0)


def _doubts(
    network: Any, team: Any, examples: np.ndarray, *, own: float = 1, pool_logits: bool = False
) -> Any:
    def doubt(example: np.ndarray) -> float:
        logits = [network({"w": w, "b": b}, example) for w, b in zip(team["w"], team["b"], strict=True)]
        each = [_softmax(row) for row in logits]
        pooled = _softmax(np.mean(logits, axis=0)) if pool_logits else np.mean(each, axis=0)
        return _entropy(pooled) - own * float(np.mean([_entropy(row) for row in each]))

    return np.array([doubt(example) for example in examples])


def _doubt_of(answer: Any, team: Any, examples: Any) -> Any:
    return answer(_linear, team, examples)


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A team may be unsure because every member is, or because sure members disagree. The *entropy* of
        some probabilities, −Σ p ln p, measures how unsure they are; a p of 0 adds nothing. The part that
        is due to disagreement is the entropy of the members' mean probabilities, minus the mean of their
        own entropies. Return that for each of the n rows of `examples`, with shape (n,). `network(params,
        example)` gives the logits of one member for one example, which may reach ±1000, and their softmax
        is its probabilities. `team` is a pytree of parameters with the members along axis 0 of every
        leaf.
    """,
    hints=[
        "Start with one example. How do you get a (members, classes) table of its probabilities?",
        "Map `network` with `in_axes=(0, None)`. Then take the mean and the entropy in both orders.",
        "`jax.scipy.special.entr(p)` is −p ln p, and 0 at 0. Sum it over the classes, and `vmap` your "
        "function of one example over `examples`.",
    ],
    values=[
        Values(
            _doubt_cases,
            _doubts,
            atol=1e-4,  # Admits working in logarithms, where logits of 1000 cost digits.
            think="For each example it is entropy(mean over the members) − mean over the members of entropy.",
            mistakes=[
                Mistake(
                    lambda *args: _doubts(*args, own=0),
                    "This is the entropy of the mean, which is high even if all the members are unsure in "
                    "the same way. Subtract the mean of their own entropies.",
                ),
                Mistake(
                    lambda *args: _doubts(*args, pool_logits=True),
                    "You averaged the logits. Take each member's softmax first, and average the "
                    "probabilities.",
                ),
                Mistake(lambda *args: -_doubts(*args), "The sign is reversed. The result is never negative."),
                Mistake(lambda *args: _doubts(*args) / np.log(2), "Use the natural logarithm, `jnp.log`."),
            ],
        )
    ],
    advice={
        Raised.matching(_ONE_MEMBER): "Give `network` one `vmap` for the members, and another for the "
        "examples."
    },
    techniques=[
        no_loop(
            "members", lambda m: [{"w": floats(m, 3, 2), "b": floats(m, 2)}, floats(5, 3)], call=_doubt_of
        ),
        no_loop(
            "examples", lambda n: [{"w": floats(5, 3, 2), "b": floats(5, 2)}, floats(n, 3)], call=_doubt_of
        ),
    ],
)
