from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _log_probabilities(logits: np.ndarray) -> np.ndarray:
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def _smoothed(logits: np.ndarray, labels: np.ndarray, doubt: float, spared: int = 0) -> Any:
    classes = logits.shape[1]
    right = np.eye(classes)[labels]
    targets = (1 - doubt) * right + doubt * (1 - spared * right) / (classes - spared)
    return -(targets * _log_probabilities(logits)).sum(axis=1).mean()


def _smoothed_cases(rng: np.random.Generator) -> Iterator[Case]:
    first = Case(logits=np.array([[2.0, 0.0, -1.0], [0.0, 1.0, 3.0]]), labels=np.array([0, 1]), doubt=0.3)
    yield first
    yield Case(logits=rng.normal(size=(2, 3)), labels=np.array([2, 2]), doubt=0.05)
    yield Case(logits=3 * rng.normal(size=(257, 12)), labels=rng.integers(12, size=257), doubt=0.8)
    yield Case(
        logits=np.array([[2.0]]),
        labels=np.array([0]),
        doubt=0.1,
        think="Here there is one row and only one class. Its target and its probability are both 1.",
    )
    extreme = {
        "logits": np.array([[1000.0, 0.0, -1000.0], [-990.0, -1000.0, -995.0]]),
        "labels": np.array([1, 0]),
    }
    for doubt in (0.1, 0.0):
        yield hard.vary(
            first,
            extreme | {"doubt": doubt},
            "With logits like these, `exp` overflows and probabilities round to 0, but their logarithms are "
            "ordinary numbers. Can you stay with logarithms throughout?",
        )
    yield hard.vary(first, {"doubt": 1.0}, "With a doubt of 1, every class has the same target.")
    yield from hard.ties(first, "logits")


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Some labels are wrong, so it can pay not to trust them fully. Replace each one-hot target by one that
        gives 1 − `doubt` to the label, and then shares `doubt` equally among *all* the classes, the label
        included. A row's loss is −Σ target × log(probability), where the probabilities are the softmax of
        its logits. Return the mean loss. `logits` has shape (n, classes) and may reach ±1000, and `doubt` is
        between 0 and 1.
    """,
    hints=[
        "With 4 classes, label 0 and a doubt of 0.2, what is the target? Does it add up to 1?",
        "The targets are `(1 - doubt) * one_hot + doubt / classes`. Take `classes` from the logits' shape.",
        "Multiply the targets by `jax.nn.log_softmax(logits)`, sum each row, negate, and take the mean.",
    ],
    values=[
        Values(
            _smoothed_cases,
            _smoothed,
            think="The label's target is 1 − doubt + doubt / classes, and every other is doubt / classes. "
            "Sum −target × log(probability) over the classes, and average over the rows.",
            mistakes=[
                Mistake(
                    lambda logits, labels, doubt: _smoothed(logits, labels, doubt, spared=1),
                    "That is the loss if only the other classes share the doubt. The label gets a share too.",
                ),
                Mistake(
                    lambda logits, labels, doubt: _smoothed(logits, labels, doubt) / logits.shape[1],
                    "That is the loss divided by the number of classes. Have you averaged over the classes? "
                    "Sum over them, and average only over the rows.",
                ),
                Mistake(
                    lambda logits, labels, doubt: _smoothed(logits, labels, doubt) * len(logits),
                    "This is the sum of the rows' losses. Return their mean.",
                ),
                Mistake(
                    lambda logits, labels, doubt: -_smoothed(logits, labels, doubt),
                    "The sign is wrong. Log-probabilities are negative, and the loss is positive.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            r"[Ii]ncompatible shapes.*\b10\b"
        ): "One of these arrays has an axis of length 10, but "
        "there need not be ten classes. Take their number from the logits' shape."
    },
    techniques=[no_loop("rows", lambda n: [floats(n, 5), ints(n), floats()])],
)
