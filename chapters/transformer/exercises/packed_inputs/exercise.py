from collections.abc import Iterator

import numpy as np

from jaxbook.checking import Case, Exercise, Mistake, Raised, Values, hard, ints, no_loop


def _packed(documents: np.ndarray, padding: int = -1) -> tuple[np.ndarray, np.ndarray]:
    mask, positions = np.eye(len(documents), dtype=bool), np.zeros(len(documents), int)
    for i in range(1, len(documents)):
        if documents[i] == documents[i - 1] != padding:
            mask[i] |= mask[i - 1]
            positions[i] = positions[i - 1] + 1
    return mask, positions


def _padding_as_a_document(documents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mask = np.tril(documents[:, None] == documents)
    return mask, mask.sum(axis=1) - 1


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield (first := Case(documents=np.array([0, 0, 0, 1, 1, -1, -1])))
    yield Case(documents=np.array([-1, -1, 9, 9, -1, 2, 2]), think="Padding can come before a document too.")
    yield Case(documents=np.array([5, 3, 3, 40, 0, 0, 0]), think="The labels can be in any order.")
    yield hard.vary(first, {"documents": np.full(7, -1)}, "Here every token is padding.")
    yield hard.vary(first, {"documents": np.full(7, 4)}, "Here there is only one document.")
    labels = 2**26 + np.array([1, 1, 0, 0, 2, 2, 2])
    yield hard.vary(first, {"documents": labels}, "Here the labels are large, and differ only by 1.")
    yield Case(documents=np.array([3]))
    lengths = [*rng.permutation([1, 2, 4, 7]), 260]
    yield Case(documents=np.repeat(rng.permutation(50)[:5], lengths))


EXERCISE = Exercise.from_folder(
    __file__,
    level=2,
    task="""
        To waste less on padding, short documents are often packed into one sequence. `documents`, of shape
        (t,), labels each token with its document, or with −1 for padding. A document's tokens are next to one
        another. Its label is any integer from 0 up that no other document has.

        Return `(mask, positions)`, so that a model treats each document as if it were alone. `mask[i, j]`, a
        boolean, says whether token i sees token j: it sees itself, and the earlier tokens of its document.
        The integers `positions`, of shape (t,), count from 0 in each document. Padding sees only itself, so
        that no row is empty, and has position 0.
    """,
    hints=[
        "Compare every label with every other. Which of those pairs must still be hidden?",
        "Join three masks with `&`: the same label, not in the future, and not padding. Then add the "
        "diagonal with `|`.",
        "A token's position is the number of other tokens that it sees, so add up the rows of the mask.",
    ],
    values=[
        Values(
            _cases,
            _packed,
            think="For the labels [0, 0, 2, −1], token 1 sees tokens 0 and 1, the others see only "
            "themselves, and the positions are [0, 1, 0, 0]. Only −1 is padding: 0 is a label too.",
            mistakes=[
                Mistake(
                    _padding_as_a_document,
                    "You treated the padding as one more document. Each padding token sees only itself.",
                ),
                Mistake(
                    lambda documents: (_packed(documents)[0], np.arange(len(documents))),
                    "The mask is right, but the positions must start again from 0 in each document.",
                ),
                Mistake(
                    lambda documents: (_packed(documents)[0], _packed(documents)[1] + 1),
                    "The mask is right, but your positions count from 1.",
                ),
                Mistake(
                    lambda documents: (_packed(documents)[0] & (documents >= 0), _packed(documents)[1]),
                    "The padding's rows are empty. Let each padding token see itself.",
                ),
                Mistake(
                    lambda documents: (_packed(documents)[0].T, _packed(documents)[1]),
                    "The mask is transposed, so each token sees its future. A row belongs to a query.",
                ),
            ],
        )
    ],
    advice={
        Raised.matching(
            "ConcretizationTypeError|NonConcreteBooleanIndexError"
        ): "The number of documents and "
        "their lengths depend on the data. Compare all t labels with one another, which has a fixed shape."
    },
    techniques=[no_loop("tokens", lambda t: [ints(t)])],
)
