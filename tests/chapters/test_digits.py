import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest
from scipy import stats

from jaxbook.chapters.digits import (
    accuracy_interval,
    confusion_matrix,
    gradient_norms,
    stratified_folds,
    train_epochs,
)

pytestmark = pytest.mark.once


def key(seed=0):
    return jax.random.key(seed)


def test_folds_share_out_every_class_and_differ_by_key():
    labels = np.random.default_rng(0).choice([-3, 0, 8, 200], 103, p=[0.6, 0.3, 0.08, 0.02])
    deal = jax.jit(jax.vmap(lambda key: stratified_folds(key, labels, 5)))
    first, second = np.asarray(deal(jax.random.split(key())))
    assert (first != second).mean() > 0.5
    for folds in (first, second):
        assert sorted(np.bincount(folds)) == [20, 20, 21, 21, 21]
        assert all(np.ptp(np.bincount(folds[labels == c], minlength=5)) <= 1 for c in np.unique(labels))


def squared_error(params, key, example):
    return (jnp.sum(example["x"] * params["w"]) - example["y"]) ** 2 / 2


def test_full_batches_are_gradient_descent_on_the_rows_of_each_mask():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(7, 3)), rng.normal(size=7)
    x[0], y[6] = np.nan, np.inf
    masks = np.array([[0, 1, 1, 1, 0, 1, 0], [0, 0, 0, 1, 1, 0, 0]], bool)
    optimiser = optax.chain(optax.add_decayed_weights(0.2), optax.sgd(0.1, momentum=0.5))

    def train(mask):
        start, data = {"w": jnp.ones(3)}, {"x": x, "y": y}
        return train_epochs(key(), squared_error, start, data, optimiser, 4, 7, mask, lambda p: p["w"])

    params, histories = jax.jit(jax.vmap(train))(masks)
    np.testing.assert_array_equal(params["w"], histories[:, -1])
    for mask, history in zip(masks, np.asarray(histories), strict=True):
        w, velocity = np.ones(3), 0
        for actual in history:
            velocity = 0.5 * velocity + x[mask].T @ (x[mask] @ w - y[mask]) / mask.sum() + 0.2 * w
            w = w - 0.1 * velocity
            np.testing.assert_allclose(actual, w, atol=1e-5)


def test_an_epoch_visits_rows_once_each_with_fresh_keys_and_a_changing_remainder():
    def tally(params, key, row):  # With batches of 3 and a rate of 3, each visit adds to the row's entries.
        return -params["visits"][row] - params["draws"][row] * jax.random.uniform(key)

    start = {"visits": jnp.zeros(10), "draws": jnp.zeros(10)}
    _, history = train_epochs(key(), tally, start, np.arange(10), optax.sgd(3.0), 8, 3, monitor=lambda p: p)
    visits, draws = (np.diff(history[name], axis=0, prepend=0) for name in ("visits", "draws"))
    np.testing.assert_allclose(np.sort(visits), np.tile([0] + [1] * 9, (8, 1)), atol=1e-5)
    assert len(set(visits.argmin(axis=1))) > 2
    assert (np.diff(np.sort(draws[visits > 0.5])) > 1e-5).sum() >= 70


def test_the_rate_can_be_differentiated_through_batches_with_no_used_row():
    mask = jnp.array([False, False, True])  # A JAX array that is not traced.

    def trained(rate):
        params, history = train_epochs(
            key(), lambda w, key, x: x * w**2 / 2, 1.0, np.array([5.0, 7.0, 1.0]), optax.sgd(rate), 3, 1, mask
        )
        assert history is None
        return params

    value, slope = jax.jit(jax.value_and_grad(trained))(0.1)
    np.testing.assert_allclose([value, slope], [0.9**3, -3 * 0.9**2], rtol=1e-5)


@pytest.mark.parametrize("batch_size", [4, 256])
def test_gradient_norms_match_the_closed_form(batch_size):
    rng = np.random.default_rng(2)
    x, y, w = rng.normal(size=(11, 3)), rng.normal(size=11), rng.normal(size=3)

    def loss(params, example):
        return (jnp.sum(params["w"] * example[0]) + params["b"] - example[1]) ** 2 / 2

    norms = jax.jit(lambda params: gradient_norms(loss, params, (x, y), batch_size))({"w": w, "b": 0.5})
    np.testing.assert_allclose(norms, abs(x @ w + 0.5 - y) * np.sqrt((x**2).sum(1) + 1), atol=1e-5, rtol=1e-5)


def test_gradient_norms_do_not_overflow_in_half_precision():
    rows = np.array([[300, 400]], np.float16)
    np.testing.assert_allclose(gradient_norms(jnp.vdot, np.ones(2, np.float16), rows), [500], rtol=1e-6)


def test_confusion_matrix_matches_a_histogram_under_vmap():
    rng = np.random.default_rng(3)
    labels, guesses = rng.integers(0, 4, 50).astype(np.uint8), rng.integers(0, 3, (2, 50))
    matrices = jax.jit(jax.vmap(lambda guesses: confusion_matrix(labels, guesses, 5)))(guesses)
    for matrix, row in zip(matrices, guesses, strict=True):
        np.testing.assert_array_equal(matrix, np.histogram2d(labels, row, bins=np.arange(6))[0])


def test_a_traced_class_out_of_range_spoils_the_whole_matrix():
    count = jax.jit(lambda guesses: confusion_matrix([0, 1], guesses, 2))
    assert all(np.all(np.asarray(count(np.array([0, bad]))) == -1) for bad in (-1, 2))


@pytest.mark.parametrize(("right", "total"), [(0, 7), (1, 1), (3, 10), (355, 359), (359, 359)])
@pytest.mark.parametrize("confidence", [0.5, 0.95])
def test_interval_matches_scipy(right, total, confidence):
    expected = stats.binomtest(right, total).proportion_ci(confidence, method="wilson")
    low, high = accuracy_interval(right, total, confidence)
    np.testing.assert_allclose([low, high], expected, atol=1e-12)
    assert 0 <= low <= right / total <= high <= 1


def train(loss=lambda w, key, x: w * x, data=None, epochs=1, batch_size=2, mask=None):
    data = np.ones(4) if data is None else data
    return train_epochs(key(), loss, 1.0, data, optax.sgd(0.1), epochs, batch_size, mask)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: stratified_folds(key(), [0, 1], 3), ValueError, "cannot fill 3 folds"),
        (lambda: stratified_folds(key(), [0, 1], 1), ValueError, "at least 2"),
        (lambda: stratified_folds(key(), [0.0, 1.0], 2), TypeError, "must be integers"),
        (lambda: train(data=(np.ones(4), np.ones(3))), ValueError, "same number of rows"),
        (lambda: train(data=[1.0, 2.0]), ValueError, "pass arrays, not lists"),
        (lambda: train(data={}), ValueError, "same number of rows"),
        (lambda: train(batch_size=5), ValueError, "only 4 rows"),
        (lambda: train(mask=np.arange(4)), ValueError, "boolean mask"),
        (lambda: train(mask=np.zeros(4, bool)), ValueError, "nothing to learn"),
        (lambda: train(data=np.ones((4, 2))), ValueError, "one number for one example"),
        (lambda: jax.jit(lambda epochs: train(epochs=epochs))(2), TypeError, "epochs must be static"),
        (lambda: gradient_norms(jnp.vdot, {}, np.ones((2, 2))), ValueError, "no leaves"),
        (lambda: gradient_norms(jnp.vdot, np.ones(2), np.ones((0, 2))), ValueError, "at least one"),
        (lambda: confusion_matrix([0, 1], [0], 2), ValueError, "one guess for each label"),
        (lambda: confusion_matrix([0, 1], np.eye(2), 2), ValueError, "argmax"),
        (lambda: confusion_matrix([0, 2], [0, 1], 2), ValueError, "labels run from 0 to 1, but one is 2"),
        (lambda: accuracy_interval(0.98, 359), TypeError, "right must be one integer"),
        (lambda: accuracy_interval(5, 4), ValueError, "5 of 4"),
        (lambda: accuracy_interval(3, 4, 95), ValueError, "such as 0.95"),
    ],
)
def test_bad_input_is_explained(call, error, message):
    with pytest.raises(error, match=message):
        call()
