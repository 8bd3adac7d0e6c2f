"""Arithmetic on truncated power series, each an array whose axis 0 holds the coefficients.

`jax.experimental.jet` does this too, but writes out every term, and takes a minute to compile order 50.
Here each rule is one loop, so the program does not grow with the order.
"""

import math
from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import lax

Series = jax.Array


def constant(value: jax.Array, like: Series) -> Series:
    """The series of something that does not vary, with as many terms as `like`."""
    return jnp.zeros((len(like), *jnp.shape(value)), like.dtype).at[0].set(value)


def _orders(series: Series) -> jax.Array:
    return jnp.arange(len(series)).reshape(-1, *[1] * (series.ndim - 1))


def _term(a: Series, b: Series, k: jax.Array, multiply: Callable[..., jax.Array] = jnp.multiply) -> jax.Array:
    """Coefficient k of a product."""
    others = k - jnp.arange(len(b))
    products = jax.vmap(multiply)(a, b[jnp.maximum(others, 0)])
    return jnp.where(_orders(products) <= k, products, 0).sum(axis=0)


def product(a: Series, b: Series, multiply: Callable[..., jax.Array] = jnp.multiply) -> Series:
    """a · b, where `multiply` is linear in each of its arguments."""
    return lax.map(lambda k: _term(a, b, k, multiply), jnp.arange(len(a)))


def quotient(a: Series, b: Series) -> Series:
    """a / b."""
    return lax.fori_loop(
        0, len(a), lambda k, q: q.at[k].set((a[k] - _term(b, q, k)) / b[0]), jnp.zeros_like(a)
    )


def integer_power(u: Series, y: int) -> Series:
    """uʸ, by squaring, so that it is exact at 0."""
    one = constant(jnp.ones_like(u[0]), u)
    if y < 0:
        return quotient(one, integer_power(u, -y))
    if y < 2:
        return u if y else one
    half = integer_power(u, y // 2)
    return product(product(half, half), u) if y % 2 else product(half, half)


def _integral(first: jax.Array, slope: Series, u: Series) -> Series:
    """The y that starts at `first`, with dy = slope · du."""
    orders = _orders(u).astype(u.dtype)
    return (product(orders * u, slope) / jnp.maximum(orders, 1)).at[0].set(first)


def _grown(first: jax.Array, u: Series) -> Series:
    """The y that starts at `first`, with dy = y · du. The value of u itself plays no part."""
    rates = (_orders(u) * u).at[0].set(0)
    return lax.fori_loop(1, len(u), lambda k, y: y.at[k].set(_term(rates, y, k) / k), constant(first, u))


def _pair(first: jax.Array, second: jax.Array, sign: int, u: Series) -> Series:
    """The y with dy = z · du and dz = sign · y · du, as for sine and cosine."""
    rates = _orders(u) * u

    def advance(k: jax.Array, pair: tuple[Series, Series]) -> tuple[Series, Series]:
        y, z = pair
        return y.at[k].set(_term(rates, z, k) / k), z.at[k].set(sign * _term(rates, y, k) / k)

    return lax.fori_loop(1, len(u), advance, (constant(first, u), constant(second, u)))[0]


def _tangent(first: jax.Array, slope: jax.Array, sign: int, u: Series) -> Series:
    """The y with dy = (1 + sign · y²) du. `slope` is that factor's value, computed without cancellation."""
    rates = _orders(u) * u

    def advance(k: jax.Array, pair: tuple[Series, Series]) -> tuple[Series, Series]:
        y = pair[0].at[k].set(_term(rates, pair[1], k) / k)
        return y, pair[1].at[k].set(sign * _term(y, y, k))

    return lax.fori_loop(1, len(u), advance, (constant(first, u), constant(slope, u)))[0]


def _logarithm(first: jax.Array, u: Series) -> Series:
    orders = _orders(u).astype(u.dtype)
    return (quotient(orders * u, u) / jnp.maximum(orders, 1)).at[0].set(first)


def power(u: Series, exponent: jax.Array) -> Series:
    """u to a power that does not vary."""
    return _grown(u[0] ** exponent, exponent * _logarithm(jnp.zeros_like(u[0]), u))


def exponential(base: Series, exponent: Series) -> Series:
    """A power whose exponent varies."""
    return _grown(base[0] ** exponent[0], product(exponent, _logarithm(jnp.log(base[0]), base)))


def _tanh(u: Series) -> Series:
    return _tangent(jnp.tanh(u[0]), 4 * lax.logistic(2 * u[0]) * lax.logistic(-2 * u[0]), -1, u)


def _one_plus(u: Series) -> Series:
    return u.at[0].add(1)


def _bell(u: Series) -> Series:
    return 2 / math.sqrt(math.pi) * FUNCTIONS["exp"](-product(u, u))


FUNCTIONS: dict[str, Callable[[Series], Series]] = {
    "square": lambda u: product(u, u),
    "sqrt": lambda u: power(u, jnp.asarray(0.5, u.dtype)),
    "rsqrt": lambda u: power(u, jnp.asarray(-0.5, u.dtype)),
    "exp": lambda u: _grown(jnp.exp(u[0]), u),
    "expm1": lambda u: _grown(jnp.exp(u[0]), u).at[0].set(jnp.expm1(u[0])),
    "log": lambda u: _logarithm(jnp.log(u[0]), u),
    "log1p": lambda u: _logarithm(jnp.log1p(u[0]), _one_plus(u)),
    "sin": lambda u: _pair(jnp.sin(u[0]), jnp.cos(u[0]), -1, u),
    "cos": lambda u: _pair(jnp.cos(u[0]), -jnp.sin(u[0]), -1, u),
    "sinh": lambda u: _pair(jnp.sinh(u[0]), jnp.cosh(u[0]), 1, u),
    "cosh": lambda u: _pair(jnp.cosh(u[0]), jnp.sinh(u[0]), 1, u),
    "tan": lambda u: _tangent(jnp.tan(u[0]), jnp.cos(u[0]) ** -2, 1, u),
    "tanh": _tanh,
    "logistic": lambda u: (_tanh(u / 2) / 2).at[0].set(lax.logistic(u[0])),
    "atan": lambda u: _integral(jnp.arctan(u[0]), integer_power(_one_plus(product(u, u)), -1), u),
    "erf": lambda u: _integral(lax.erf(u[0]), _bell(u), u),
}
"""The series of each of these primitives, from that of its argument."""
