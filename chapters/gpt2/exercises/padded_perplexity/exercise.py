from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, floats, hard, ints, no_loop


def _surprise(row: np.ndarray, token: int) -> float:
    return row.max() - row[token] + np.log(np.exp(row - row.max()).sum())


def _surprises(logits: np.ndarray, tokens: np.ndarray, length: int) -> np.ndarray:
    return np.array([_surprise(logits[i - 1], tokens[i]) for i in range(1, length)])


def _text(rng: np.random.Generator, slots: int, vocabulary: int, length: int, think: str = "") -> Case:
    logits, tokens = rng.normal(size=(slots, vocabulary)), rng.integers(vocabulary, size=slots)
    return Case(logits=logits, tokens=tokens, length=np.int64(length), think=think)


def _text_cases(rng: np.random.Generator) -> Iterator[Case]:
    shares = np.array([[0.5, 0.25, 0.25], [0.125, 0.75, 0.125], [0.25, 0.25, 0.5], [0.1, 0.2, 0.7]])
    yield Case(logits=np.log(shares), tokens=np.array([1, 0, 2, 0]), length=np.int64(3))
    yield from (_text(rng, 4, 3, length) for length in (2, 4))
    yield (drawn := _text(rng, 7, 5, 5))
    padding, logits, tokens = np.arange(7) >= 5, drawn.args["logits"], drawn.args["tokens"]
    yield from hard.masked(drawn, "logits", padding[:, None], [np.nan, np.inf, -np.inf, 1e30])
    yield from hard.masked(drawn, "tokens", padding, [-1, 0, 99])
    yield from hard.zeros(drawn, "tokens")
    yield from hard.zeros(drawn, "logits")
    far = "Here the logits are far from 0, as GPT-2's are. Their exponentials do not fit in float32."
    yield from (hard.vary(drawn, {"logits": logits + shift}, far) for shift in (-120, 120))
    yield from hard.offset(drawn, "logits", by=1024, gain=3)
    unlikely = logits.copy()
    unlikely[1, tokens[2]] = -120
    yield hard.vary(
        drawn,
        {"logits": unlikely},
        "Here one token is so unlikely that its probability is 0 in float32. Its logarithm is still an "
        "ordinary number, which `jax.nn.log_softmax` gives.",
    )
    yield _text(rng, 260, 5, 257, "This text is long. The product of its probabilities is 0 in float32.")


EXERCISE = Exercise.from_folder(
    __file__,
    level=1,
    task="""
        A text has been padded to `tokens`, of shape (t,). Its first `length` tokens are real, and `length`
        is traced and at least 2. The model has given `logits`, of shape (t, vocabulary). Return the
        perplexity of the real text, as one number. The padding may hold any integers, and its rows of
        `logits` may hold anything, even NaN or infinity.
    """,
    hints=[
        "Which row of `logits` predicts token i? How many of the real tokens have a prediction?",
        "Pair `logits[:-1]` with `tokens[1:]`, and compute all t − 1 surprises with `jax.nn.log_softmax`. "
        "Only the first `length - 1` count.",
        "Replace the other surprises by 0 with `jnp.where`, add up, divide by `length - 1`, and take `exp`.",
    ],
    values=[
        Values(
            _text_cases,
            lambda logits, tokens, length: np.exp(_surprises(logits, tokens, length).mean()),
            think="The perplexity is exp of the mean surprise at tokens 1 to `length - 1`. Row i − 1 of "
            "`logits` predicts token i.",
            mistakes=[
                Mistake(
                    lambda logits, tokens, length: _surprises(logits, tokens, length).mean(),
                    "That is the mean surprise, which is the loss. The perplexity is its exponential.",
                ),
                Mistake(
                    lambda logits, tokens, length: np.exp(_surprises(logits, tokens, length).sum() / length),
                    "You divided by `length`. Nothing predicts the first token, so how many surprises are "
                    "there?",
                ),
                Mistake(
                    lambda logits, tokens, length: np.exp(
                        np.mean([_surprise(logits[i], tokens[i]) for i in range(length)])
                    ),
                    "That scores each token with its own row. Row i predicts the token after token i.",
                ),
                Mistake(
                    lambda logits, tokens, length: np.exp(_surprises(logits, tokens, length)).mean(),
                    "That is the mean of the exponentials. Take the mean of the surprises first.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "IndexError.*static|ConcretizationTypeError|NonConcreteBooleanIndexError"
        ): "`length` "
        "is traced, so it cannot set a shape. Compute a surprise for every position, and mask the padding."
    },
    techniques=[no_loop("tokens", lambda t: [floats(t, 3), ints(t), ints()])],
)
