from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, floats, hard, no_loop

_ONE_MEMBER = "`network` takes one member and one example, but was given a batch."


def _linear(params: Any, image: Any) -> Any:
    if np.ndim(params["w"]) != 2 or np.ndim(image) != 1:
        raise ValueError(_ONE_MEMBER)
    return image @ params["w"] + params["b"]


def _two_layers(params: Any, image: Any) -> Any:
    (w, b), (v, _) = params
    return abs(_linear({"w": w, "b": b}, image)) @ v


def _team(w: Any, b: Any) -> dict[str, np.ndarray]:
    return {"w": np.array(w, float), "b": np.array(b, float)}


def _doubt_cases(rng: np.random.Generator) -> Iterator[Case]:
    first = Case(
        network=Arg(_linear, _linear, 'lambda params, x: x @ params["w"] + params["b"]'),
        team=_team([[[2, 0]], [[0, 1]]], np.zeros((2, 2))),
        examples=np.array([[0.0], [1], [3]]),
    )
    yield first
    yield Case(
        network=Arg(_two_layers, _two_layers, "abs(x @ w + b) @ v, where params is [(w, b), (v, None)]"),
        team=[(rng.normal(size=(4, 3, 2)), rng.normal(size=(4, 2))), (rng.normal(size=(4, 2, 5)), None)],
        examples=rng.normal(size=(257, 3)),
    )
    yield Case(
        network=first.args["network"],
        team=_team([[[2, -1, 0.5]]], [[1, 2, 3]]),
        examples=np.array([[0.5]]),
        think="Here there is one example, and one member, who has nobody to disagree with.",
    )
    # The slack admits working in logarithms, where logits of 1000 cost digits.
    yield hard.vary(
        first,
        {
            "team": _team([[[0.5, -0.5]], [[0, 0]]], [[0, 0], [500, -500]]),
            "examples": np.array([[2000.0], [-2000], [0]]),
        },
        "Some probabilities round to 0 here, and 0 × log(0) is NaN unless you see to it. The logits reach "
        "±1000, and exp(1000) overflows.",
        slack=3e-4,
    )
    yield hard.vary(
        first,
        {"team": _team([[[2, 0]], [[0, 1]]], [[990, 990], [-1000, -1000]])},
        "Here one member's logits are all near 1000, and the other's are near −1000. A softmax depends only "
        "on the differences between one member's logits for one example.",
        slack=3e-4,
    )


def _softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


def _entropy(probabilities: np.ndarray) -> float:
    return -sum(p * np.log(p) for p in probabilities if p > 0)


def _doubts(
    network: Any, team: Any, examples: np.ndarray, *, own: float = 1, pool_logits: bool = False
) -> Any:
    leaves, structure = jax.tree.flatten(team)
    members = [jax.tree.unflatten(structure, each) for each in zip(*leaves, strict=True)]

    def doubt(example: np.ndarray) -> float:
        logits = [network(member, example) for member in members]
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
            atol=1e-4,  # The two entropies can cancel.
            think="For each example it is entropy(mean over the members) − mean over the members of entropy.",
            mistakes=[
                Mistake(
                    lambda *args: _doubts(*args, own=0),
                    "This is the entropy of the mean, which is high even if all the members are unsure in "
                    "the same way. Subtract the mean of their own entropies.",
                ),
                Mistake(
                    lambda *args: _doubts(*args, pool_logits=True),
                    "That pools the members by the softmax of their mean logits. Take each member's softmax "
                    "first, and average the probabilities.",
                ),
                Mistake(lambda *args: -_doubts(*args), "The sign is reversed. The result is never negative."),
                Mistake(
                    lambda *args: _doubts(*args) / np.log(2), "That is in base 2. Use the natural logarithm."
                ),
            ],
        )
    ],
    advice={
        Raised.matching(_ONE_MEMBER): "Is `network` mapped both over the members and over the examples? Each "
        "needs a `vmap` of its own."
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
