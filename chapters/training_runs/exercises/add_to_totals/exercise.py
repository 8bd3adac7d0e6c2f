from collections.abc import Iterator
from typing import Any

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _add(totals: dict[str, Any], logits: np.ndarray, labels: np.ndarray, real: np.ndarray) -> dict[str, Any]:
    loss, correct, count = totals["loss"], totals["correct"], totals["count"]
    for row, label in zip(logits[real], labels[real], strict=True):
        loss = loss + np.logaddexp.reduce(row) - row[label]
        correct = correct + int(row.argmax() == label)
        count = count + 1
    return {"loss": loss, "correct": correct, "count": count}


def _adds_a_mean(totals: dict[str, Any], *batch: np.ndarray) -> dict[str, Any]:
    added = _add(totals, *batch)
    return added | {"loss": totals["loss"] + (added["loss"] - totals["loss"]) / max(batch[-1].sum(), 1)}


def _totals(loss: float, correct: int, count: int) -> dict[str, Any]:
    return {"loss": np.array(loss), "correct": np.array(correct), "count": np.array(count)}


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    first = Case(
        totals=_totals(10.0, 5, 8),
        logits=np.array([[2.0, 0, 1], [0, 1, 3], [1, 4, 0], [5, 0, 1]]),
        labels=np.array([0, 1, 1, 0]),
        real=np.array([True, True, True, False]),
    )
    yield first
    yield hard.vary(first, {"labels": np.array([2, 2, 2, 1])})
    tiny = 1e-7 * first.args["logits"]
    yield hard.vary(first, {"logits": tiny}, "Here the logits are tiny, but one is still the largest.")
    logits, real = rng.normal(size=(4, 3)), np.array([False, True, False, True])
    labels = np.append(logits[:3].argmax(axis=1), logits[3].argmin())
    yield (drawn := Case(totals=_totals(rng.uniform(1, 5), 2, 4), logits=logits, labels=labels, real=real))
    yield from hard.masked(drawn, "logits", np.tile(~real[:, None], 3), values=(np.nan, np.inf, 0))
    yield from hard.masked(drawn, "labels", ~real, values=(-1, 99))
    yield hard.vary(drawn, {"real": np.zeros(4, bool)}, "Here every row is padding, so nothing changes.")
    yield hard.vary(
        drawn, {"totals": _totals(0.0, 0, 0), "real": np.ones(4, bool)}, "This is a first, full batch."
    )
    yield hard.vary(drawn, {"logits": logits - 9}, "Here every logit is negative.")
    yield hard.vary(drawn, {"logits": 1000 * logits}, "Here the logits are too large for `exp`.", slack=1e-3)
    yield Case(
        totals=_totals(1.0, 1, 1), logits=rng.normal(size=(1, 7)), labels=np.array([6]), real=real[1:2]
    )


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        Keep the totals of two metrics yourself. `totals` is a dict of three scalars: `"loss"` is the sum of
        the cross-entropies so far, `"correct"` is the number of examples whose largest logit was at their
        label, and `"count"` is the number of examples. Return a dict of the totals with one more batch added.

        `logits` has shape (b, classes), and `labels` and the boolean `real` have shape (b,). A real row has
        one largest logit. Any row where `real` is false is padding: its logits can be anything, even NaN or
        infinite, and so can its label.
    """,
    hints=[
        "What does one real example add to each of the three totals? What does a row of padding add?",
        "`optax.softmax_cross_entropy_with_integer_labels` gives a loss for each row. Do not take their "
        "mean.",
        "Sum `jnp.where(real, losses, 0)`, and count with `real & (logits.argmax(axis=1) == labels)`.",
    ],
    values=[
        Values(
            _cases,
            _add,
            think="A real row adds its own loss, 1 if it is right, and 1 to the count. Padding adds 0.",
            mistakes=[
                Mistake(
                    _adds_a_mean, "You added the batch's mean loss. Add the sum, and divide only at the end."
                ),
                Mistake(
                    lambda totals, *batch: _add(_totals(0.0, 0, 0), *batch),
                    "Those are the totals of this batch alone. Add them to the ones in `totals`.",
                ),
                Mistake(
                    lambda totals, logits, labels, real: (
                        _add(totals, logits, labels, real) | {"count": totals["count"] + len(real)}
                    ),
                    "Your count includes the padding.",
                ),
                Mistake(
                    lambda totals, logits, labels, real: (
                        _add(totals, logits, labels, real)
                        | {"correct": totals["correct"] + (logits.argmax(axis=1) == labels).sum()}
                    ),
                    "A row of padding can match its label by chance, and you counted it as correct.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching("NonConcreteBooleanIndexError"): "The number of real rows is not known under `jit`. "
        "Compute a loss for every row, and replace those of the padding by 0 with `jnp.where`."
    },
    techniques=[
        no_loop(
            "rows",
            lambda b: [floats(b, 3), ints(b), ints(b)],
            call=lambda answer, logits, labels, real: answer(_totals(0.0, 0, 0), logits, labels, real > 0),
        )
    ],
)
