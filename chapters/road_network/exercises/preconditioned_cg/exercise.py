from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxbook.checking import Arg, Case, Exercise, Mistake, Raised, Values, describe, hard, require

from ..shared import TOY_CONDUCTANCES, TOY_EDGES, dense_laplacian, network

_MOST_PRODUCTS = 60


def _system(matrix: np.ndarray, b: Any, tol: float, max_steps: int, think: str = "") -> Case:
    matrix = matrix.astype(np.float32).astype(float)
    # A sum of products, since a GPU would round a matrix product more coarsely.
    multiply = Arg(
        lambda x: jnp.sum(matrix * x, axis=1), matrix, f"x ↦ A @ x, where A is\n{describe(matrix)}"
    )
    return Case(
        multiply=multiply,
        b=np.array(b, float),
        diagonal=np.diag(matrix),
        tol=tol,
        max_steps=np.int64(max_steps),
        think=think,
    )


def _random_system(rng: np.random.Generator, n: int, tol: float) -> Case:
    matrix = dense_laplacian(*network(rng, n, 3), n) + np.diag(rng.uniform(0.2, 1, n))
    return _system(matrix, rng.normal(size=n), tol, 3)


def _solver_cases(rng: np.random.Generator) -> Iterator[Case]:
    matrix = dense_laplacian(TOY_EDGES, TOY_CONDUCTANCES, 4) + np.diag([8.0, 0, 0, 1])
    yield (first := _system(matrix, [1, 2, 0, -1], 1e-6, 2))
    early = _system(
        matrix,
        [0, 0, 0, 100],
        0.6,
        20,
        "Here the norm of r falls to `tol` times the norm of `b` before `max_steps`.",
    )
    yield early
    yield _system(
        matrix, [0, 0, 0, 0], 1e-3, 20, "x = 0 solves this already, and a step would divide 0 by 0."
    )
    yield hard.vary(_random_system(rng, 4, 0.0), {}, "With a `tol` of 0, only `max_steps` ends this loop.")
    yield hard.vary(first, {"max_steps": np.int64(0)}, "Here `max_steps` allows no step at all.")
    yield hard.vary(first, {"tol": 1.5}, "With this `tol`, r is small enough at the start.")
    yield hard.vary(first, {"tol": 1e-3, "max_steps": np.int64(20)}, "Here the last step makes r almost 0.")
    yield from hard.scales(first, "b", power=(1, 0))
    yield from hard.scales(early, "b", power=(1, 0), factors=(2.0**-40, 2.0**20))
    yield hard.vary(early, {"tol": 0.75}, early.think)
    uneven = np.diag([1.0, 100, 1, 1])
    uneven[0, 1] = uneven[1, 0] = 1
    think = (
        "Here the diagonal is very uneven, so r · z and r · r fall at different rates. Test the norm of r."
    )
    yield _system(uneven, [1, 0, 0, 0], 0.5, 20, think)
    for factor, size in [(2.0**-20, "small"), (2.0**20, "large")]:
        yield hard.vary(
            _system(factor * matrix, [0, 0, 0, 100], 0.6, 20),
            {},
            f"Here the numbers in A are very {size}, so r and z differ greatly in size. The test for "
            "stopping is on r, and a fixed epsilon, threshold or limit suits only numbers of one size.",
            scale=(1 / factor, 1),
        )


def _compiled_cases(rng: np.random.Generator) -> Iterator[Case]:
    yield _random_system(rng, 12, 1e-6)
    chain = dense_laplacian(hard.slow_system(256, rng)[0], np.ones(255), 256) + np.diag(np.eye(256)[0])
    think = "This is one long road, so `max_steps` is reached before r is small, and every step counts."
    yield _system(chain, np.eye(256)[0], 1e-5, 210, think)


def _is_large(r: np.ndarray, z: np.ndarray, b: np.ndarray, tol: float) -> Any:
    return np.linalg.norm(r) > tol * np.linalg.norm(b)


def _preconditioned_cg(
    matrix: np.ndarray,
    b: np.ndarray,
    diagonal: np.ndarray,
    tol: float,
    max_steps: int,
    *,
    memory: int = 1,
    is_large: Callable[..., Any] = _is_large,
) -> tuple[np.ndarray, int]:
    x, r, direction, steps = np.zeros(len(b)), b, b / diagonal, 0
    while steps < max_steps and is_large(r, r / diagonal, b, tol):
        size = r @ (r / diagonal)
        x = x + size / (direction @ matrix @ direction) * direction
        r = b - matrix @ x
        direction = r / diagonal + memory * (r @ (r / diagonal)) / size * direction
        steps += 1
    return x, steps


def _solve_in_python(answer: Any, multiply: Callable[[Any], Any], *rest: Any) -> Any:
    """Run the answer's loop in Python, so that its products can be counted and an endless loop is named."""
    products = 0

    def counted(x: Any) -> Any:
        nonlocal products
        products += 1
        require(
            products <= _MOST_PRODUCTS,
            f"`preconditioned_cg` was stopped after {_MOST_PRODUCTS} calls of `multiply`.",
            advice="A step needs only one product. Does your loop end as soon as *either* test says so, and "
            "does the count go up at every step?",
        )
        return multiply(x)

    with jax.disable_jit():
        return answer(counted, *rest)


_SOLVER_THINK = "Return `(x, steps)`. Check each line against the statement, and which of r and z it uses."


EXERCISE = Exercise.from_folder(
    __file__,
    level=3,
    task="""
        Write a solver for A x = `b` that knows when to stop. A is symmetric and positive definite.
        `multiply(x)` is A times a vector, and `diagonal` is A's diagonal. Dividing by it evens out short and
        long roads, and is called *preconditioning*. Throughout, z means `r / diagonal`. Start from x = 0,
        r = `b` and p = z. One step of conjugate gradients is then:

        1. With α = (r · z) / (p · Ap), add αp to x, and take αAp from r.
        2. With β = the new r · z over the old r · z, replace p by the new z plus βp.

        Take steps until the norm of r is at most `tol` times the norm of `b`, which may be true at the start,
        or until you have taken `max_steps`. Return x and the number of steps taken. `tol` and `max_steps` are
        traced.
    """,
    hints=[
        "The number of steps depends on the values. Which loop allows that, and what must it carry?",
        "Carry `(x, r, p, steps)` through `jax.lax.while_loop`. Work out the old r · z before you change r.",
        "Go on while `(jnp.linalg.norm(r) > tol * jnp.linalg.norm(b)) & (steps < max_steps)`. With `>`, and "
        "not `>=`, a `b` of zeros takes no step.",
    ],
    values=[
        Values(
            _solver_cases,
            _preconditioned_cg,
            call=_solve_in_python,
            rule=f"With `max_steps` up to 20, it calls `multiply` at most {_MOST_PRODUCTS} times.",
            jit=False,
            rtol=1e-3,
            atol=1e-4,
            think=_SOLVER_THINK,
            mistakes=[
                Mistake(
                    partial(_preconditioned_cg, memory=0),
                    "This is steepest descent. Each new p must keep β times the old one.",
                ),
                Mistake(
                    lambda matrix, b, diagonal, *rest: _preconditioned_cg(matrix, b, diagonal**0, *rest),
                    "This is plain conjugate gradients, in which nothing is divided by `diagonal`.",
                ),
                Mistake(
                    lambda matrix, b, diagonal, tol, most: _preconditioned_cg(
                        matrix, b, diagonal, tol, most + 1
                    ),
                    "That is the result after one step more than `max_steps`.",
                ),
                Mistake(
                    partial(_preconditioned_cg, is_large=lambda r, z, b, tol: r @ r > tol * (b @ b)),
                    "That is where it stops if `r @ r` is compared with `tol * (b @ b)`. Compare norms with "
                    "norms, or squares with squares, in which case `tol` is squared too.",
                ),
                Mistake(
                    partial(_preconditioned_cg, is_large=lambda r, z, b, tol: _is_large(z, z, b, tol)),
                    "That is where it stops if the norm of z is tested. Test the norm of r.",
                ),
                Mistake(
                    partial(_preconditioned_cg, is_large=lambda r, z, b, tol: np.linalg.norm(r) > tol),
                    "That is where it stops if the norm of r is compared with `tol` alone. The limit is "
                    "`tol` times the norm of `b`.",
                ),
            ],
        ),
        Values(
            _compiled_cases,
            _preconditioned_cg,
            rtol=1e-3,
            atol=1e-4,
            think=_SOLVER_THINK,
        ),
    ],
    advice={
        Raised.matching(
            "TracerBoolConversionError"
        ): "The residual, `tol` and `max_steps` are traced, so Python's `while`, `if` and `and` cannot test "
        "them. `jax.lax.while_loop` can, with `&` between two tests that are each in brackets."
    },
)
