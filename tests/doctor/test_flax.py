"""Right Flax NNX code runs under `diagnose`, gets no finding and keeps its model."""

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from jaxbook.extras import require

require("flax.nnx")

from flax import nnx  # noqa: E402

X = np.sin(np.arange(18.0)).reshape(6, 3)  # float64, which asks for a run in 64 bits
LABELS = np.arange(6, dtype="int32") % 2
MODEL = OPTIMIZER = None


class Net(nnx.Module):
    def __init__(self, rate):
        rngs = nnx.Rngs(0)
        self.first = nnx.Linear(3, 4, rngs=rngs)
        self.norm = nnx.BatchNorm(4, rngs=rngs)
        self.drop = nnx.Dropout(rate, rngs=rngs)
        self.last = nnx.Linear(4, 2, rngs=rngs)

    def __call__(self, x):
        return self.last(nnx.relu(self.drop(self.norm(self.first(x)))))


def make(rate=0.0):
    model = Net(rate)
    return model, nnx.Optimizer(model, optax.sgd(0.1, momentum=0.9), wrt=nnx.Param)


def loss_of(model, x):
    return optax.softmax_cross_entropy_with_integer_labels(model(x), LABELS).mean()


def eager_step(model, optimizer, x):
    loss, grads = nnx.value_and_grad(loss_of)(model, x)
    optimizer.update(model, grads)
    return loss


step = nnx.jit(eager_step)
donating_step = nnx.jit(eager_step, donate_argnums=(0, 1))


def numbers(*objects):
    leaves = jax.tree.leaves(nnx.state(objects))
    keys = [jax.dtypes.issubdtype(each.dtype, jax.dtypes.prng_key) for each in leaves]
    return [np.array(jax.random.key_data(v) if key else v) for v, key in zip(leaves, keys, strict=True)]


def assert_same(actual, expected, atol=0.0):
    assert len(expected) > 10
    for a, b in zip(numbers(*actual), expected, strict=True):
        assert a.dtype == b.dtype
        np.testing.assert_allclose(a, b, rtol=0, atol=atol)


def assert_clean(report):
    assert not report.findings and report.checked, report
    assert "second run" not in " ".join(report.skipped), report


@pytest.mark.once
@pytest.mark.parametrize("rate", [0.0, 0.5], ids=["no dropout", "dropout"])
@pytest.mark.parametrize("train", [eager_step, step, donating_step], ids=["eager", "jit", "donating"])
def test_model_that_is_an_argument_is_as_it_was_and_still_trains(train, rate, diagnose):
    pair, twin = make(rate), make(rate)
    for _ in range(2):  # The second time, the step has been traced already.
        assert_clean(diagnose(train, *pair, X))
        assert_same(pair, numbers(*twin))
        train(*pair, X), train(*twin, X)
        assert_same(pair, numbers(*twin))


def global_step(x):
    return step(MODEL, OPTIMIZER, x)


@pytest.mark.parametrize("where", ["global", "closure"])
def test_model_that_is_not_an_argument_takes_one_step(where, diagnose, monkeypatch):
    pair, twin = make(), make()
    if where == "global":
        monkeypatch.setitem(globals(), "MODEL", pair[0])
        monkeypatch.setitem(globals(), "OPTIMIZER", pair[1])
    fn = global_step if where == "global" else lambda x: step(*pair, x)
    for count in (1, 3):
        step(*twin, X)
        assert_clean(diagnose(fn, X))
        assert pair[1].step[...] == count
        assert_same(pair, numbers(*twin), atol=1e-5)  # Watched operations are not fused.
        fn(X), step(*twin, X)


def test_model_that_is_the_function_is_as_it_was(diagnose):
    pair = make(0.5)
    before = numbers(*pair)
    assert_clean(diagnose(pair[0], X))
    assert_same(pair, before)


def test_model_made_under_diagnose_can_be_trained_afterwards(diagnose):
    made = []
    assert_clean(diagnose(lambda: made.append(make())))
    [pair], twin = made, make()
    step(*pair, X), step(*twin, X)
    assert_same(pair, numbers(*twin), atol=1e-5)


def test_model_survives_an_error_and_an_interruption(diagnose):
    def fails(model, optimizer, error):
        step(model, optimizer, X)
        raise error

    pair = make()
    before = numbers(*pair)
    assert "KeyError" in diagnose(fails, *pair, KeyError).findings[0].message
    with pytest.raises(KeyboardInterrupt):
        diagnose(fails, *pair, KeyboardInterrupt)
    assert_same(pair, before)


def test_mistake_beside_a_model_is_still_found(diagnose):
    [finding] = diagnose(nnx.jit(lambda model, x, row: model(x)[row]), make()[0], X, 6).findings
    assert finding.kind == "index-out-of-bounds"


def with_metrics(model, optimizer, x):
    metrics = nnx.MultiMetric(accuracy=nnx.metrics.Accuracy(), loss=nnx.metrics.Average("loss"))

    @nnx.jit
    def train(model, optimizer, metrics):
        metrics.update(loss=eager_step(model, optimizer, x), logits=model(x), labels=LABELS)

    for _ in range(5):
        train(model, optimizer, metrics)
    model.eval()
    return metrics.compute(), loss_of(model, x)


def split_and_merged(model, optimizer, x):
    graph, state = nnx.split((model, optimizer))

    @jax.jit
    def train(state):
        pair = nnx.merge(graph, state)
        return eager_step(*pair, x), nnx.state(pair)

    for _ in range(5):
        loss, state = train(state)
    nnx.update((model, optimizer), state)
    return loss


def scanned(model, optimizer, x):
    @nnx.scan(in_axes=(nnx.Carry, 0), out_axes=(nnx.Carry, 0))
    def train(pair, x):
        return pair, eager_step(*pair, x)

    return train((model, optimizer), jnp.stack([x, x, x]))[1]


def looped(model, optimizer, x):
    def train(i, pair):
        eager_step(*pair, x)
        return pair

    nnx.fori_loop(0, 3, train, (model, optimizer))
    return loss_of(model, x)


def with_cached_partial(model, optimizer, x):
    train = nnx.cached_partial(step, model, optimizer)
    return [train(x) for _ in range(5)]


def rematerialised(model, optimizer, x):
    return nnx.grad(nnx.remat(loss_of))(model, x)


def ensemble(model, optimizer, x):
    members = nnx.vmap(lambda key: nnx.Linear(3, 2, rngs=nnx.Rngs(key)))(jax.random.split(jax.random.key(0)))
    return nnx.vmap(lambda member: member(x))(members)


def stacked_layers(model, optimizer, x):
    @nnx.split_rngs(splits=3)
    @nnx.vmap
    def create(rngs):
        return nnx.Sequential(nnx.Linear(3, 3, rngs=rngs), nnx.Dropout(0.5, rngs=rngs))

    forward = nnx.scan(lambda x, layer: layer(x), in_axes=(nnx.Carry, 0), out_axes=nnx.Carry)
    return forward(jnp.float32(x), create(nnx.Rngs(1)))


def recurrent(model, optimizer, x):
    return nnx.jit(lambda rnn, x: rnn(x))(nnx.RNN(nnx.LSTMCell(3, 4, rngs=nnx.Rngs(0))), jnp.float32(x)[None])


def counting(model, optimizer, x):
    class Counted(nnx.Module):
        def __init__(self):
            self.calls = nnx.Variable(jnp.array(0))

        def __call__(self, x):
            self.calls[...] += 1
            self.sow(nnx.Intermediate, "seen", x)
            return x

    return nnx.jit(lambda layer, x: layer(x))(Counted(), x)


def sampling(model, optimizer, x):
    draw, rngs = nnx.jit(lambda rngs, x: x + rngs.normal(x.shape) * rngs.uniform(x.shape)), nnx.Rngs(0)
    return [draw(rngs, x) for _ in range(3)]


def abstract_then_cloned(model, optimizer, x):
    shapes = nnx.eval_shape(lambda: Net(0.5))
    return nnx.merge(nnx.graphdef(shapes), nnx.state(nnx.clone(model)))(x)


def branching(model, optimizer, x):
    return nnx.cond(x.sum() > 0, loss_of, lambda model, x: 2 * loss_of(model, x), model, x)


@pytest.mark.slow
@pytest.mark.parametrize(
    "program",
    [with_metrics, split_and_merged, scanned, looped, with_cached_partial, rematerialised, ensemble]
    + [stacked_layers, recurrent, counting, sampling, abstract_then_cloned, branching],
)
def test_right_program_gets_no_finding(program, diagnose):
    pair = make(0.25)
    before = numbers(*pair)
    assert_clean(diagnose(program, *pair, X))
    assert_same(pair, before)
    assert not pair[0].drop.deterministic
