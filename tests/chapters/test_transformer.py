import dataclasses

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.special import softmax

from jaxbook.chapters.transformer import attention_maps, forward, init_transformer, stack_blocks
from jaxbook.programs import measure_jaxpr

pytestmark = [pytest.mark.once, pytest.mark.usefixtures("quick_compilation")]

SIZES = {"vocabulary": 7, "context": 6, "width": 12, "heads": 3, "layers": 2}
TOKENS = np.array([3, 0, 6, 3, 1])
each_layout = pytest.mark.parametrize(
    "layout", [lambda model: model, stack_blocks], ids=["listed", "stacked"]
)


@pytest.fixture(autouse=True)
def full_precision():
    with jax.default_matmul_precision("highest"):
        yield


@pytest.fixture(scope="module")
def fresh():
    return init_transformer(jax.random.key(0), **SIZES)


@pytest.fixture(scope="module")
def model(fresh):
    """A new model's biases are 0 and its scales 1, which would hide a mistake with either."""
    rng = np.random.default_rng(0)
    return jax.tree.map(
        lambda x: jax.device_put(np.float32(x + 0.2 * rng.normal(size=x.shape))), to_numpy(fresh)
    )


def to_numpy(tree):
    return jax.tree.map(lambda leaf: np.asarray(leaf, np.float64), tree)


def by_numpy(model, tokens):
    """The logits and the attention weights, one head and one position at a time, in float64."""
    model = to_numpy(model)

    def linear(params, xs):
        return xs @ params["weight"] + params["bias"]

    def norm(params, xs):
        rows = [(x - x.mean()) / np.sqrt(x.var() + model.epsilon) for x in xs]
        return np.array(rows) * params["scale"] + params["bias"]

    xs = model.embedding[tokens] + model.positions[: len(tokens)]
    size = xs.shape[1] // model.heads
    maps = np.zeros((len(model.blocks), model.heads, len(xs), len(xs)))
    for block, weights in zip(model.blocks, maps, strict=True):
        queries, keys, values = np.hsplit(linear(block["qkv"], norm(block["attention_norm"], xs)), 3)
        mixed = np.zeros_like(xs)
        for head, i in np.ndindex(model.heads, len(xs)):
            own = slice(head * size, (head + 1) * size)
            weights[head, i, : i + 1] = softmax(keys[: i + 1, own] @ queries[i, own] / np.sqrt(size))
            mixed[i, own] = weights[head, i] @ values[:, own]
        xs = xs + linear(block["out"], mixed)
        up = linear(block["up"], norm(block["mlp_norm"], xs))
        xs = xs + linear(block["down"], up / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (up + 0.044715 * up**3))))
    return norm(model.final_norm, xs) @ model.embedding.T, maps


@each_layout
def test_logits_and_maps_agree_with_numpy(model, layout):
    logits, maps = by_numpy(model, TOKENS)
    np.testing.assert_allclose(forward(layout(model), TOKENS), logits, atol=2e-5)
    np.testing.assert_allclose(attention_maps(layout(model), TOKENS), maps, atol=1e-5)


@pytest.mark.parametrize(
    ("changes", "tokens"), [({"heads": 1, "epsilon": 0.3}, [1, 2, 3, 4, 5, 6]), ({"heads": 12}, [4])]
)
def test_other_heads_and_epsilon_on_the_longest_and_shortest_input(model, changes, tokens):
    model = dataclasses.replace(model, **changes)
    np.testing.assert_allclose(forward(stack_blocks(model), tokens), by_numpy(model, tokens)[0], atol=2e-5)


def test_no_position_depends_on_a_later_one(model):
    before, after = (np.asarray(forward(model, tokens)) for tokens in (TOKENS, [3, 0, 6, 5, 5]))
    np.testing.assert_array_equal(before[:3], after[:3])
    assert np.abs(before[3] - after[3]).max() > 0.01


def test_a_batch_under_jit_and_vmap_has_nan_only_where_a_token_is_out_of_range(model):
    batch = np.array([TOKENS, TOKENS[::-1], [7, 0, 0, 0, 0], [-1, 0, 0, 0, 0]])
    logits = np.asarray(jax.jit(jax.vmap(forward, (None, 0)))(stack_blocks(model), batch))
    np.testing.assert_allclose(logits[:2], [by_numpy(model, row)[0] for row in batch[:2]], atol=2e-5)
    assert np.isnan(logits[2:]).all()


@each_layout
def test_the_gradient_agrees_with_a_finite_difference(model, layout):
    rng, step = np.random.default_rng(1), 1e-6
    direction = jax.tree.map(lambda leaf: rng.normal(size=leaf.shape), model)
    mix = rng.normal(size=(len(TOKENS), SIZES["vocabulary"]))

    def moved(by):
        return (
            by_numpy(jax.tree.map(lambda x, d: x + by * d, to_numpy(model), direction), TOKENS)[0] * mix
        ).sum()

    gradient = jax.jit(jax.grad(lambda model: jnp.sum(forward(model, TOKENS) * mix)))(layout(model))
    along = sum(jax.tree.leaves(jax.tree.map(np.vdot, to_numpy(gradient), to_numpy(layout(direction)))))
    assert along == pytest.approx((moved(step) - moved(-step)) / (2 * step), rel=1e-3)


def test_only_a_stacked_model_has_a_program_that_does_not_grow(model):
    deep = dataclasses.replace(model, blocks=model.blocks * 3)
    listed = [measure_jaxpr(forward, each, TOKENS).size for each in (model, deep)]
    stacked = [
        measure_jaxpr(forward, jax.eval_shape(stack_blocks, each), TOKENS).size for each in (model, deep)
    ]
    assert listed[1] > 2 * listed[0] and stacked[0] == stacked[1]


def test_stacking_twice_changes_nothing_and_both_layouts_print_their_sizes(model):
    stacked = stack_blocks(model)
    assert stack_blocks(stacked) is stacked
    assert repr(model) == repr(stacked) == "Transformer(vocabulary=7, context=6, width=12, heads=3, layers=2)"


def test_new_weights_depend_on_the_key_and_are_scaled_by_their_inputs(fresh):
    first, second = (np.asarray(block["down"]["weight"]) for block in fresh.blocks)
    other = np.asarray(init_transformer(jax.random.key(1), **SIZES).blocks[0]["down"]["weight"])
    assert not np.allclose(first, second) and not np.allclose(first, other)
    assert first.std() == pytest.approx(48**-0.5, rel=0.15)


@pytest.mark.parametrize("helper", [forward, attention_maps])
@pytest.mark.parametrize(
    ("tokens", "kind", "words"),
    [
        ("some text", TypeError, "turn text into tokens"),
        ([0.0, 1.0], TypeError, "must be integers"),
        ([True, False], TypeError, "must be integers"),
        ([[1, 2]], ValueError, r"got shape \(1, 2\)"),
        (3, ValueError, r"got shape \(\)"),
        ([], ValueError, "empty"),
        ([0] * 7, ValueError, "has 7 tokens, and this model reads at most 6"),
        ([0, 7], ValueError, "token 7 at position 1"),
        ([-1], ValueError, "token -1 at position 0"),
        ([2**32], ValueError, "out of range"),
    ],
)
def test_bad_tokens_are_refused(model, helper, tokens, kind, words):
    with pytest.raises(kind, match=words):
        helper(model, tokens)


def test_a_dict_is_not_taken_for_a_model(model):
    with pytest.raises(TypeError, match="Expected a Transformer"):
        forward(vars(model), TOKENS)


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"heads": 5}, ValueError, "5 does not divide 12"),
        ({"layers": 0}, ValueError, "layers must be at least 1"),
        ({"width": 12.0}, TypeError, "width must be one integer"),
    ],
)
def test_bad_sizes_are_refused(changes, kind, words):
    with pytest.raises(kind, match=words):
        init_transformer(jax.random.key(0), **SIZES | changes)


def test_a_seed_for_a_key_and_blocks_for_a_model_are_named():
    with pytest.raises(TypeError, match=r"jax.random.key\(0\)"):
        init_transformer(0, vocabulary=3, context=4, width=2, heads=1, layers=1)
    with pytest.raises(TypeError, match="Expected a Transformer"):
        stack_blocks([{}])
