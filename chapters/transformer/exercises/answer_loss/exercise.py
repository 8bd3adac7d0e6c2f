from collections.abc import Iterator
from typing import Any

import jax
import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _losses(logits: np.ndarray, targets: np.ndarray, counted: np.ndarray) -> list[float]:
    pairs = zip(logits[counted], targets[counted], strict=True)
    return [np.logaddexp.reduce(row - row[target]) for row, target in pairs]


def _mean(losses: list[float]) -> float:
    return float(np.mean(losses)) if losses else 0.0


def _shifted(logits: np.ndarray, tokens: np.ndarray, in_answer: np.ndarray) -> list[float]:
    return _losses(logits[..., :-1, :], tokens[..., 1:], in_answer[..., 1:])


def _draw(rng: np.random.Generator, in_answer: Any, vocabulary: int = 3) -> Case:
    in_answer = np.array(in_answer, bool)
    logits = 2 * rng.normal(size=(*in_answer.shape, vocabulary))
    tokens = rng.permutation(in_answer.size).reshape(in_answer.shape) % vocabulary
    return Case(logits=logits, tokens=tokens, in_answer=in_answer)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (drawn := _draw(rng, [[0, 1, 1, 1], [0, 0, 1, 0]]))
    yield (full := _draw(rng, [[1, 1, 1, 1], [1, 1, 0, 1]]))
    yield _draw(rng, [[0, 0, 0, 0], [0, 0, 0, 1]])
    nothing = np.array([[1, 0, 0, 0], [0, 0, 0, 0]], bool)
    yield hard.vary(drawn, {"in_answer": nothing}, "Here no prediction counts, so the loss is 0.")
    for filler in (-100, 1000):
        think = f"Here the other tokens are {filler}. Looking one up can give NaN, and 0 × NaN is NaN."
        tokens = np.where(drawn.args["in_answer"], drawn.args["tokens"], filler)
        yield hard.vary(drawn, {"tokens": tokens}, think)
    think = "Here the logits are far apart, so a probability can be 0 in float32. Do not take its logarithm."
    yield hard.vary(
        full, {"logits": -400.0 * (np.arange(3) == full.args["tokens"][:, [1, 2, 3, 0], None])}, think
    )
    yield from hard.offset(full, "logits", by=200)
    yield from hard.scales(full, "logits", power=1, factors=[2.0**20])
    yield from hard.zeros(full, "logits")
    yield _draw(rng, [[0, 1]], vocabulary=5)
    yield _draw(rng, rng.random((3, 140)) < 0.8, vocabulary=270)


def _shapes(batch: int, length: int) -> list[Any]:
    return [floats(batch, length, 3), ints(batch, length), jax.ShapeDtypeStruct((batch, length), bool)]


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        A model has read all of `tokens`, of shape (b, t) with t ≥ 2, and returned `logits`, of shape (b, t,
        v). As always, the logits at one position predict the token at the next. The boolean array
        `in_answer`, of shape (b, t), marks the tokens that belong to an answer. Return the mean cross-entropy
        of all the predictions *of* such tokens in the batch, or 0 if there are none. A token outside the
        answers may be any integer, such as −100 for padding.
    """,
    hints=[
        "Which logits predict `tokens[:, 1]`? Does anything predict `tokens[:, 0]`?",
        "Pair `logits[:, :-1]` with `tokens[:, 1:]`. The mask describes the targets, so it is cut as they "
        "are.",
        "Get a loss for each pair from Optax or `jax.nn.log_softmax`. Select with `jnp.where`, add up, and "
        "divide by the number that count, or by 1 if that is 0.",
    ],
    values=[
        Values(
            _cases,
            lambda logits, tokens, in_answer: _mean(_shifted(logits, tokens, in_answer)),
            think="`logits[i, j]` predicts `tokens[i, j + 1]`, and counts if `in_answer[i, j + 1]` is true.",
            mistakes=[
                Mistake(
                    lambda logits, tokens, in_answer: _mean(_losses(logits, tokens, in_answer)),
                    "You scored each position on its own token, which it can see. Its target is the next "
                    "token.",
                ),
                Mistake(
                    lambda logits, tokens, mask: _mean(_losses(logits[:, :-1], tokens[:, 1:], mask[:, :-1])),
                    "You cut the mask like the logits. It describes the targets, so cut it like them.",
                ),
                Mistake(
                    lambda logits, tokens, mask: sum(_shifted(logits, tokens, mask)) / mask[:, 1:].size,
                    "You divided by the number of all the predictions. Divide by the number that count.",
                ),
                Mistake(
                    lambda logits, tokens, mask: sum(_shifted(logits, tokens, mask)) / max(mask.sum(), 1),
                    "Your count includes tokens at position 0, which nothing predicts.",
                ),
                Mistake(
                    lambda *batch: _mean([_mean(_shifted(*row)) for row in zip(*batch, strict=True)]),
                    "That is the mean of each sequence's mean, in which a token of a short answer counts for "
                    "more. Take one mean over the whole batch.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "NonConcreteBooleanIndexError"
        ): "The number of answer tokens depends on the data. Keep "
        "the full shape, and select with `jnp.where`."
    },
    techniques=[no_loop("sequences", lambda b: _shapes(b, 4)), no_loop("positions", lambda t: _shapes(2, t))],
)
