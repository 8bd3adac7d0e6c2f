"""What several of the chapter's exercises use."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from jaxbook.checking import Technique, require, trace_answer
from jaxbook.programs import Operation


def steps(operation: Operation) -> float:
    """Roughly how much arithmetic one operation does, from its shapes."""
    sizes = [math.prod(shape) for shape in operation.inputs + operation.outputs]
    if operation.name == "conv_general_dilated":
        return sizes[1] * sizes[2]
    if operation.name == "dot_general":
        return math.sqrt(math.prod(sizes))
    return max(sizes, default=1)


def little_work(rule: str, args: Callable[[], list[Any]], limit: int, direct: str, think: str) -> Technique:
    def test(answer: Any, _: np.random.Generator) -> None:
        operations = trace_answer(answer, args()).operations
        worst = max(operations, key=steps)
        require(
            steps(worst) < limit,
            f"The values are right, but it does as much work as {direct}.",
            f"On a large input, one `{worst.name}` takes about {steps(worst):,.0f} steps.",
            advice=think,
        )

    return Technique(rule, test)


def few_loops(rule: str, args: Callable[[], list[Any]], most: int, think: str, call: Any = None) -> Technique:
    def test(answer: Any, _: np.random.Generator) -> None:
        used = trace_answer(answer, args(), call).primitives
        loops = used["while"] + used["scan"]
        found = "a sequential loop" if loops == 1 else f"{loops} sequential loops"
        require(loops <= most, f"The values are right, but the program has {found}.", advice=think)

    return Technique(rule, test)
