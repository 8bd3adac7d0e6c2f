"""The tiny engine against JAX, on random programs whose shapes broadcast, and against closed forms."""

from types import SimpleNamespace

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxbook.chapters import tiny_jax as tiny

pytestmark = [pytest.mark.usefixtures("quick_compilation"), pytest.mark.once]

real = SimpleNamespace(
    **{name: getattr(jnp, name) for name in ("sin", "cos", "exp", "log")},
    **{name: getattr(jax, name) for name in ("grad", "jit", "jvp", "vjp", "vmap")},
)

# Any two of these broadcast, and every operation takes them to another of them.
SHAPES = [(), (1,), (3,), (2, 1), (1, 3), (2, 3), (4, 1, 1), (4, 1, 3), (4, 2, 3)]
OPERATIONS = [
    lambda lib, a, b: a + b,
    lambda lib, a, b: a - b,
    lambda lib, a, b: lib.sin(a * b),
    lambda lib, a, b: a / (2 + lib.cos(b)),
    lambda lib, a, b: lib.exp(-(a**2)) * b,
    lambda lib, a, b: lib.log(1 + a * a) - 0.5,
    lambda lib, a, b: 1 / (1 + b**2) ** 0.5,
    lambda lib, a, b: (a > 0.1) * b + (b < 0.2) * a,
    lambda lib, a, b: np.array([0.5, -1.0, 2.0]) - a,
    lambda lib, a, b: a.sum() / 5,
    lambda lib, a, b: (a * np.ones((4, 2, 3))).sum(-2).reshape(4, 1, -1) / 2,
    lambda lib, a, b: (b + np.ones((4, 2, 3))).sum((0, 2)).reshape((2, 1)) / 12,
]


def random_program(rng):
    """`program(lib)` is a function of two arrays, in which results are reused and some are never used."""
    steps = [(rng.integers(len(OPERATIONS)), *rng.integers(count, size=2)) for count in range(2, 8)]

    def program(lib):
        def f(x, y):
            values = [x, y]
            for operation, i, j in steps:
                values.append(OPERATIONS[operation](lib, values[i], values[j]))
            return values[-1] * values[-2] + lib.sin(values[-3] + x * y)

        return f

    return program


def compositions(lib, f, x, y, xs, ys):
    """Each transformation by itself and inside others. `xs` and `ys` are batches of `x` and `y`."""

    def loss(x, y):
        return f(x, y).sum()

    value, backwards = lib.vjp(f, x, y)
    return {
        "jit": lib.jit(f)(x, y),
        "jvp": lib.jvp(f, (x, y), (xs[0], ys[0]))[1],
        "vjp": backwards(lib.cos(value)),
        "vmap of grad": lib.vmap(lib.grad(loss))(xs, ys),
        "grad of vmap": lib.grad(lambda x: lib.vmap(f, (None, 0))(x, ys).sum())(x),
        "grad of grad": lib.grad(lambda y: lib.sin(lib.grad(lib.jit(loss))(x, y)).sum())(y),
        "closures in vmaps": lib.vmap(lambda x: lib.vmap(lambda y: f(x, y))(ys))(xs),
        "jvp of a closure": lib.jvp(lambda y: y * lib.grad(lambda x: loss(x, y))(x), (y,), (ys[0],))[1],
    }


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))])
def test_random_programs_agree_with_jax(seed):
    rng = np.random.default_rng(seed)
    program = random_program(rng)
    shapes = [SHAPES[index] for index in rng.choice(len(SHAPES), 2, replace=False)]
    # A batch of 3, like the last axis, so that misaligned axes give wrong values and not only errors.
    args = [rng.normal(size=batch + shape) for batch in [(), (3,)] for shape in shapes]
    with jax.enable_x64():
        expected = jax.jit(lambda *args: compositions(real, program(real), *args))(*args)
    actual = compositions(tiny, program(tiny), *args)
    for name in actual:
        for ours, theirs in zip(jax.tree.leaves(actual[name]), jax.tree.leaves(expected[name]), strict=True):
            np.testing.assert_allclose(ours, np.asarray(theirs), 1e-9, 1e-10, err_msg=name, strict=True)


@pytest.mark.parametrize("seed", range(100))
def test_random_programs_agree_with_loops_and_differences(seed):
    rng = np.random.default_rng(1000 + seed)
    f = random_program(rng)(tiny)
    xs, ys = (rng.normal(size=(3, *SHAPES[index])) for index in rng.integers(len(SHAPES), size=2))
    (x, dx, _), (y, dy, _) = xs, ys
    table = tiny.jit(tiny.vmap(tiny.vmap(f, (None, 0)), (0, None)))(xs, ys)
    np.testing.assert_allclose(table, [[f(x, y) for y in ys] for x in xs], 1e-9, 1e-10, strict=True)

    value, tangent = tiny.jvp(f, (x, y), (dx, dy))
    difference = (f(x + 1e-6 * dx, y + 1e-6 * dy) - f(x - 1e-6 * dx, y - 1e-6 * dy)) / 2e-6
    np.testing.assert_allclose(tangent, difference, 1e-5, 1e-6, strict=True)

    weight = rng.normal(size=value.shape)
    for_x, for_y = tiny.vjp(f, x, y)[1](weight)
    assert (for_x.shape, for_y.shape) == (x.shape, y.shape)
    assert np.sum(for_x * dx) + np.sum(for_y * dy) == pytest.approx(np.sum(weight * tangent))


def forwards(f):
    return lambda x: tiny.jvp(f, (x,), (1.0,))[1]


@pytest.mark.parametrize("outer", [forwards, tiny.grad])
@pytest.mark.parametrize("inner", [forwards, tiny.grad])
def test_nested_derivatives_are_not_confused(outer, inner):
    assert outer(lambda x: x * inner(lambda y: x + y)(5.0))(3.0) == 1
    assert outer(lambda x: x * inner(lambda y: x)(5.0))(3.0) == 0
    assert outer(lambda x: inner(lambda y: y * x * y)(x))(3.0) == 12


def test_derivatives_of_a_power_end_in_zero_at_zero():
    f, found = lambda x: x**3, []
    for _ in range(5):
        f = tiny.grad(f)
        found.append(f(0))
    assert found == [0, 0, 6, 0, 0]


def test_a_jacobian_by_mapping_the_backward_pass():
    x = np.array([1.0, 2.0, 4.0])
    _, backwards = tiny.vjp(lambda x: x * x.sum(), x)
    assert np.array_equal(tiny.vmap(lambda w: backwards(w)[0])(np.eye(3)), 7 * np.eye(3) + x[:, None])


def test_shared_results_cost_linear_work_and_no_recursion():
    def chain(x, length):
        for _ in range(length):
            x = 0.5 * (x + x)
        return x

    sizes = [len(tiny.trace(tiny.grad(lambda x, n=n: chain(x * x, n) * x), 1.0)) for n in (10, 20, 30)]
    assert sizes[2] - sizes[1] == sizes[1] - sizes[0] > 0
    assert tiny.grad(chain)(1.0, 2000) == 1


def test_results_that_ignore_the_arguments():
    assert tiny.grad(lambda x: 2.0)(np.ones(2)).tolist() == [0, 0]
    assert tiny.jvp(lambda x: np.ones(2), (1.0,), (1.0,))[1].tolist() == [0, 0]
    assert tiny.vmap(lambda x: np.arange(2))(np.ones(3)).tolist() == [[0, 1]] * 3
    assert tiny.jit(lambda: 2)() == 2


def test_empty_batches_and_axes():
    assert tiny.vmap(tiny.grad(lambda x: (x * x).sum()))(np.ones((0, 3))).shape == (0, 3)
    assert tiny.grad(lambda x: (x + np.ones(0)).sum())(1.0) == 0


def test_jit_traces_once_for_each_shape_and_keeps_its_own_constants():
    seen, offset = [], np.ones(1)
    f = tiny.jit(lambda x: seen.append(x.shape) or x + offset)
    f(np.ones(2))[:] = 9
    offset[:] = 5
    assert [f(np.zeros(2)).tolist(), f(np.zeros(3)).tolist()] == [[1, 1], [5, 5, 5]]
    assert seen == [(2,), (3,)]


def branch(x):
    return x * x if x > 0 else -x


def test_a_branch_works_where_there_is_a_value():
    assert [tiny.grad(branch)(3.0), tiny.grad(branch)(-3.0), tiny.grad(tiny.grad(branch))(3.0)] == [6, -1, 2]
    assert tiny.grad(lambda x: x if x else 2 * x)(0.0) == 2


@pytest.mark.parametrize("transform", [tiny.jit, tiny.grad, tiny.vmap])
def test_a_leaked_tracer_is_refused(transform):
    kept = []
    transform(lambda x: kept.append(x) or x.sum())(np.ones(2))
    with pytest.raises(ValueError, match="leaked"):
        tiny.grad(lambda y: (y * kept[0]).sum())(1.0)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: tiny.jit(branch)(1.0), TypeError, "no single value"),
        (lambda: tiny.vmap(tiny.grad(branch))(np.ones(2)), TypeError, "no single value"),
        (lambda: tiny.grad(lambda x: x * (x == 1))(1.0), TypeError, "no primitive for =="),
        (lambda: tiny.grad(lambda x: x**x)(1.0), TypeError, "one fixed number"),
        (lambda: tiny.grad(np.sin)(1.0), TypeError, "ufuncs"),
        (lambda: tiny.grad(np.asarray)(1.0), TypeError, "NumPy cannot compute"),
        (lambda: tiny.grad(tiny.sin)(np.ones(2)), TypeError, r"scalar result, got shape \(2,\)"),
        (lambda: tiny.grad(tiny.sin)(1j), TypeError, "real number"),
        (lambda: tiny.jit(tiny.sin)({"x": 1.0}), TypeError, "real number"),
        (lambda: tiny.jit(lambda x: (x, x))(1.0), TypeError, "one number or array, got tuple"),
        (lambda: tiny.jvp(tiny.sin, 1.0, 1.0), TypeError, "as tuples"),
        (lambda: tiny.jvp(tiny.sin, (np.ones(2),), (1.0,)), ValueError, "arguments' shapes"),
        (lambda: tiny.vjp(tiny.sin, np.ones(2))[1](1.0), ValueError, "result's shape"),
        (lambda: tiny.trace(tiny.sin, 1.0)(np.ones(2)), ValueError, "traced for the shapes"),
        (lambda: tiny.trace(lambda x: x + np.ones(3), np.ones(2)), ValueError, "broadcast"),
        (lambda: tiny.trace(lambda x: x.reshape(3), np.ones(2)), ValueError, "reshape"),
        (lambda: tiny.vmap(lambda x: x.sum(1))(np.ones((2, 3))), ValueError, "out of bounds"),
        (lambda: tiny.vmap(tiny.sin, 1)(np.ones((2, 2))), ValueError, "0 or None"),
        (lambda: tiny.vmap(tiny.sin, (0, 0))(np.ones(2)), ValueError, "0 or None"),
        (lambda: tiny.vmap(tiny.sin, (None,))(np.ones(2)), ValueError, "first axes"),
        (lambda: tiny.vmap(tiny.sin)(1.0), ValueError, "first axes"),
        (lambda: tiny.vmap(lambda x, y: x + y)(np.ones(1), np.ones(3)), ValueError, "first axes"),
    ],
)
def test_bad_input_is_explained(call, kind, words):
    with pytest.raises(kind, match=words):
        call()
