import json
import sys
import warnings

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.ndimage
import scipy.special
from hypothesis import given
from hypothesis import strategies as st

from jaxbook.chapters.library_tour import (
    class_means,
    cross_entropy,
    find_replacement,
    map_package,
    removed_names,
    shift_image,
)

sizes, seeds = st.integers(1, 5), st.integers(0, 2**32 - 1)
each_removal = pytest.mark.parametrize("row", removed_names(), ids=lambda row: row.name)


@given(st.lists(sizes, max_size=2), sizes, st.sampled_from([1, 1000]), seeds)
def test_cross_entropy_agrees_with_scipy(batch, classes, scale, seed):
    rng = np.random.default_rng(seed)
    logits = np.float32(scale * rng.normal(size=(*batch, classes)))
    labels = rng.integers(classes, size=batch)
    expected = -(np.eye(classes)[labels] * scipy.special.log_softmax(np.float64(logits), axis=-1)).sum(-1)
    np.testing.assert_allclose(jax.jit(cross_entropy)(logits, labels), expected, rtol=1e-5, atol=1e-5)


def test_cross_entropy_has_the_gradient_softmax_minus_one_hot():
    logits, labels = np.array([[1.0, -2.0, 0.5], [0.0, -np.inf, 900.0]]), np.array([2, 0])
    losses, gradients = jax.vmap(jax.value_and_grad(cross_entropy))(logits, labels)
    assert losses[1] == 900
    np.testing.assert_allclose(gradients, scipy.special.softmax(logits, 1) - np.eye(3)[labels], atol=1e-6)


@pytest.mark.parametrize("bad", [-1, 3])
def test_a_label_out_of_range_is_never_ignored(bad):
    values, labels = jnp.ones((2, 3)), jnp.array([0, bad])
    for call in (cross_entropy, lambda values, labels: class_means(values, labels, 3)):
        with pytest.raises(ValueError, match=f"from 0 to 2, but one is {bad}"):
            call(values, labels)
    losses, gradients = jax.vmap(jax.value_and_grad(cross_entropy))(values, labels)
    assert np.isnan(losses).tolist() == np.isnan(gradients).any(axis=1).tolist() == [False, True]
    assert np.isnan(jax.jit(class_means, static_argnums=2)(values, labels, 3)).all()


def test_labels_may_have_a_narrow_type():
    loss = jax.jit(cross_entropy)(np.zeros((1, 256)), np.array([255], np.uint8))
    np.testing.assert_allclose(loss, [np.log(256)], rtol=1e-6)


@given(st.integers(0, 12), st.lists(sizes, max_size=2), sizes, seeds)
def test_class_means_agree_with_numpy(n, shape, count, seed):
    rng = np.random.default_rng(seed)
    values, labels = rng.normal(size=(n, *shape)), rng.integers(count, size=n)
    expected = [values[labels == c].mean(0) if c in labels else np.full(shape, np.nan) for c in range(count)]
    means = jax.jit(class_means, static_argnums=2)(values, labels, count)
    np.testing.assert_allclose(means, expected, atol=1e-5)


def test_class_means_gradient_is_one_over_the_class_size_even_beside_an_empty_class():
    gradient = jax.grad(lambda x: class_means(x, [0, 2, 0], 3)[::2].sum())(jnp.ones(3))
    np.testing.assert_allclose(gradient, [0.5, 1, 0.5])


def test_class_means_of_many_half_precision_values():
    assert class_means(np.ones(5000, np.float16), np.zeros(5000, int), 1).tolist() == [1]


@given(sizes, sizes, seeds)
def test_shift_image_agrees_with_scipy(height, width, seed):
    rng = np.random.default_rng(seed)
    images, offsets = rng.integers(9, size=(3, height, width)), rng.uniform(-3, 3, (3, 2))
    expected = [
        scipy.ndimage.shift(1.0 * image, offset, order=1, mode="grid-constant")
        for image, offset in zip(images, offsets, strict=True)
    ]
    np.testing.assert_allclose(jax.jit(jax.vmap(shift_image))(images, offsets), expected, atol=1e-4)


def test_shifting_a_ramp_has_the_ramps_slope():
    ramp = 3 * np.arange(4.0)[:, None] + np.arange(4.0)
    gradient = jax.grad(lambda offset: shift_image(ramp, offset)[2, 2])(jnp.array([0.3, 0.6]))
    np.testing.assert_allclose(gradient, [-3, -1], rtol=1e-5)


@pytest.mark.parametrize(
    ("fn", "args", "error", "cause"),
    [
        (cross_entropy, (np.ones((2, 3)), np.eye(2, 3)), ValueError, "one-hot"),
        (cross_entropy, (np.ones((2, 3)), [[0], [1]]), ValueError, r"\(2, 3\) and \(2, 1\)"),
        (cross_entropy, (1.0, 0), ValueError, "Expected logits"),
        (cross_entropy, (np.ones((1, 0)), [0]), ValueError, "at least one class"),
        (cross_entropy, (np.ones((1, 3)), [1.0]), TypeError, "must be integers"),
        (cross_entropy, ([1j, 0], 0), TypeError, "must be real"),
        (class_means, (np.ones((2, 3)), [0, 1, 1], 2), ValueError, "Expected values"),
        (class_means, ([1.0], [0], 0), ValueError, "at least 1"),
        (shift_image, (np.ones((2, 3, 3)), [0, 1]), ValueError, "use jax.vmap"),
        (shift_image, (np.ones((3, 3)), 1), ValueError, "one offset"),
        (map_package, ("jax.random",), ValueError, "single module"),
        (map_package, (json.decoder,), ValueError, "single module"),
        (map_package, ("jax.experimental.stax",), ModuleNotFoundError, "jax.experimental.stax"),
        (map_package, ("jax.random.normal",), ModuleNotFoundError, "No package"),
        (map_package, ("",), ModuleNotFoundError, "No package"),
        (map_package, (3,), TypeError, "got int"),
        (find_replacement, (jnp.sum,), TypeError, "as a string"),
    ],
)
def test_bad_input_is_named(fn, args, error, cause):
    with pytest.raises(error, match=cause):
        fn(*args)


def test_a_package_is_mapped_without_running_any_of_it(tmp_path, monkeypatch):
    for name in (
        "__init__",
        "top",
        "_hidden/__init__",
        "_hidden/deep",
        "sub/__init__",
        "sub/leaf",
        "sub/_own",
    ):
        path = tmp_path / "tour_sample" / f"{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("raise RuntimeError('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    assert map_package("tour_sample") == {"sub": {"leaf": None}, "top": None}
    assert map_package("tour_sample.sub", private=True) == {"_own": None, "leaf": None}
    assert map_package("tour_sample", private=True)["_hidden"] == {"deep": None}
    assert "tour_sample" not in sys.modules


def test_the_map_of_jax_has_the_parts_that_every_version_shares():
    parts = map_package(jax)
    assert {"numpy", "random", "lax", "nn", "scipy", "image", "ops", "tree", "tools"} <= set(parts)
    assert "linalg" in parts["scipy"]["sparse"] and "stax" not in parts["experimental"]
    assert "_src" not in parts and "_src" in map_package("jax", private=True)


def names():
    x = jnp.array([-1.0, 0.5, 2.0])
    return {"jax": jax, "jnp": jnp, "x": x, "key": jax.random.key(0), "params": {"w": x}}


@each_removal
def test_the_old_line_fails_and_the_new_one_runs_without_a_warning(row):
    # A failure must be about the old name, and not a slip in the table's example.
    cause = "has no attribute|No module named|cannot import name|not callable|argument 'a_m|device_buffer"
    with pytest.raises((AttributeError, ImportError, TypeError), match=cause):
        exec(row.before, names())
    with warnings.catch_warnings(action="error"):
        exec(row.after, names())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("index_update", [5, 0.5, 2]),
        ("index_add", [4, 0.5, 2]),
        ("product", -1),
        ("trapz", 1),
        ("in1d", [True, False, False]),
        ("clip", [0, 0.5, 1]),
        ("normalize", np.array([-1, 0, 1]) * 1.5**0.5),
    ],
)
def test_a_replacement_means_what_the_old_name_meant(name, expected):
    np.testing.assert_allclose(eval(find_replacement(name).after, names()), expected, atol=1e-4)


@each_removal
def test_each_row_is_found_by_its_name(row):
    assert find_replacement(row.name) == row


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" tree_map ", "jax.tree_map"),
        ("jnp.DeviceArray", "jax.numpy.DeviceArray"),
        ("Array.device()", "jax.Array.device()"),
        ("weights.device()", "jax.Array.device()"),
        (".device_buffer", "jax.Array.device_buffer"),
        ("jax.experimental.stax.Dense", "jax.experimental.stax"),
        ("jax.ops.index_update(x, 0, 1)", "jax.ops.index_update"),
        ("jax.tree_util.tree_multimap", "jax.tree_util.tree_multimap"),
        ("PRNGKeyArray", "jax.random.PRNGKeyArray"),
    ],
)
def test_other_spellings_are_found(typed, name):
    assert find_replacement(typed).name == name


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("jax.tree_util.tree_map", "still has it"),
        ("jax.example_libraries.stax", "still has it"),
        ("jax.devices()", "still has it"),
        ("jax.tree_mpa", "nor in the installed JAX. Did you mean 'jax.tree_map'"),
        ("index_updat", "removed names. Did you mean 'jax.ops.index_update'"),
        ("jax.nn.cross_entropy", "nor in the installed JAX. Search"),
        ("torch.nn", "removed names. Search"),
        ("", "removed names. Search"),
    ],
)
def test_an_unknown_name_gets_a_clear_answer(typed, answer):
    with pytest.raises(ValueError, match=answer):
        find_replacement(typed)
