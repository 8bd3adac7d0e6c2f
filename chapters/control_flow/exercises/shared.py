"""What several of the chapter's exercises use."""

from jaxbook.checking import Raised, WrongType

USE_SCAN = "Let `jax.lax.scan` or `fori_loop` do the looping, and leave `unroll` at its default."
LOOP_ADVICE = {
    Raised.matching(
        "must be a pair"
    ): "The body of a `scan` returns two things, `(carry, output)`. The output may be None.",
    Raised.matching(
        "carry input and carry output"
    ): "Compare the value that starts the loop with the carry that the body "
    "returns. They need the same structure, the same shapes and the same dtypes.",
    WrongType.tuple_of(2): "That is a pair, so return only the part that is asked for. Is it all that a loop "
    "gave you? `scan` gives `(last carry, outputs)`, and the other loops give the whole carry.",
}
