"""What several of the chapter's exercises use."""

from typing import Any

import jax

REUSED = "The usual cause is a reused key: draws from one key are made of the same bits."


def with_key(answer: Any, *args: Any) -> Any:
    return answer(jax.random.key(0), *args)
