import jax
import jax.numpy as jnp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jaxbook.chapters.jit_tracing import bucket_size, fused_kernels, pad_to_bucket
from jaxbook.programs import record_compilations

VECTOR = jax.ShapeDtypeStruct((1000,), "float32")


@given(st.integers(0, 2**70), st.integers(1, 1000))
def test_bucket_is_the_first_doubling_that_is_enough(length, smallest):
    size = smallest
    while size < length:
        size *= 2
    assert bucket_size(length, smallest) == size


def test_a_full_bucket_is_not_doubled():
    assert [bucket_size(n, 3) for n in (0, 3, 4, 6, 7, np.int32(12))] == [3, 3, 6, 6, 12, 12]


@given(st.lists(st.integers(0, 9), min_size=1, max_size=3), st.integers(1, 5), st.data())
def test_padding_agrees_with_numpy(shape, smallest, data):
    axis = data.draw(st.integers(-len(shape), len(shape) - 1))
    array = np.random.default_rng(0).normal(size=shape).astype(np.float16)
    padded, mask = pad_to_bucket(array, axis=axis, smallest=smallest, fill=np.nan)
    widths = [(0, 0)] * len(shape)
    widths[axis] = (0, bucket_size(shape[axis], smallest) - shape[axis])
    np.testing.assert_array_equal(padded, np.pad(array, widths, constant_values=np.nan), strict=True)
    assert mask.shape == (padded.shape[axis],)
    np.testing.assert_array_equal(padded.compress(mask, axis), array)


@pytest.mark.parametrize("place", [np.asarray, jax.device_put])
def test_many_lengths_cost_one_compilation_for_each_bucket(place):
    total = jax.jit(lambda padded, mask: jnp.where(mask, padded, 0).sum())
    arrays = [place(np.ones(length, np.float32)) for length in range(9, 33)]
    with record_compilations() as compiled:
        totals = [float(total(*pad_to_bucket(array, fill=7))) for array in arrays]
    assert totals == list(range(9, 33))
    assert len(compiled) == 2


def test_padding_works_under_transformations():
    rows = jnp.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
    padded, mask = jax.jit(jax.vmap(lambda row: pad_to_bucket(row, fill=9)))(rows)
    assert padded.tolist() == [[1, 2, 3, 9], [4, 5, 6, 9]]
    assert mask.tolist() == [[True, True, True, False]] * 2
    np.testing.assert_allclose(jax.grad(lambda row: (pad_to_bucket(row)[0] ** 2).sum())(rows[0]), [2, 4, 6])


def test_a_list_of_tracers_or_a_traced_fill_is_padded():
    assert jax.jit(pad_to_bucket)([1.0, 2.0, 3.0])[0].tolist() == [1, 2, 3, 0]
    assert jax.jit(lambda fill: pad_to_bucket(np.ones(3), fill=fill))(2.0)[0].tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize("dtype", [np.float16, jnp.bfloat16, np.complex64])
@pytest.mark.parametrize("fill", [0.1, -np.inf])
def test_a_float_fill_may_be_rounded_or_infinite(dtype, fill):
    assert pad_to_bucket(np.ones(3, dtype), fill=fill)[0][-1] == dtype(fill)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: bucket_size(-1), ValueError, "length must be at least 0"),
        (lambda: bucket_size(5, smallest=0), ValueError, "smallest must be at least 1"),
        (lambda: bucket_size(2.5), TypeError, "one integer"),
        (lambda: jax.jit(bucket_size)(5), TypeError, "static under jit"),
        (lambda: pad_to_bucket(1.0), ValueError, r"shape \(\)"),
        (lambda: pad_to_bucket([1.0], axis=1), ValueError, "axis 1"),
        (lambda: pad_to_bucket([1.0], fill=[0, 0]), ValueError, "single number"),
        (lambda: pad_to_bucket([1, 2, 3], fill=np.nan), ValueError, "cannot hold"),
        (lambda: pad_to_bucket(np.ones(3, np.uint8), fill=-1), ValueError, "cannot hold"),
        (lambda: pad_to_bucket(np.ones(3, np.float16), fill=1e9), ValueError, "cannot hold"),
        (lambda: pad_to_bucket(np.ones(3), fill=None), ValueError, "cannot hold"),
    ],
)
def test_bad_input_is_named(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_elementwise_work_is_one_kernel_without_its_dead_code():
    def work(x):
        jnp.cos(x)
        return jnp.sqrt(jnp.abs(x) + 1)

    assert fused_kernels(work, VECTOR) == [("abs", "add", "sqrt")]


def test_a_sort_splits_the_kernel():
    kernels = fused_kernels(lambda x: jnp.sqrt(jnp.sort(jnp.sin(x) + 1)) + 1, VECTOR)
    before, after = ([kernel for kernel in kernels if name in kernel] for name in ("sine", "sqrt"))
    assert len(before) == len(after) == 1
    assert before != after


def test_a_loops_body_is_listed_once():
    kernels = fused_kernels(lambda x, n: jax.lax.fori_loop(0, n, lambda _, y: jnp.sqrt(y + 1), x), VECTOR, 9)
    assert sum("sqrt" in kernel for kernel in kernels) == 1


def test_a_function_that_computes_nothing_fuses_no_arithmetic():
    assert set(fused_kernels(lambda x: x, VECTOR)) <= {("copy",)}
