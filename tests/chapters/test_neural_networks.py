import jax
import jax.numpy as jnp
import numpy as np
import optax
import pytest

from jaxbook.chapters.neural_networks import changed_variables, load_weights

# isort: split
# The chapter comes first, since it explains a library that does not import.
from flax import nnx

pytestmark = pytest.mark.usefixtures("quick_compilation")

XS = np.arange(8, dtype=np.float32).reshape(4, 2)


class Model(nnx.Module):
    def __init__(self, seed=0, dtype=jnp.float32):
        rngs = nnx.Rngs(seed)
        self.layers = nnx.List([nnx.Linear(2, 2, param_dtype=dtype, rngs=rngs) for _ in range(2)])
        self.norm = nnx.BatchNorm(2, use_scale=False, use_bias=False, rngs=rngs)
        self.dropout = nnx.Dropout(0.5, rngs=rngs)
        self.table = jnp.arange(3)

    def __call__(self, xs):
        return self.dropout(self.norm(self.layers[1](self.layers[0](xs))))


def weights():
    rng = np.random.default_rng(0)
    return {"layers": {i: {"kernel": rng.normal(size=(2, 2)), "bias": rng.normal(size=2)} for i in range(2)}}


def test_a_call_changes_statistics_and_counters_only_in_training_mode():
    before = nnx.clone(model := Model())
    model.eval()
    model(XS)
    assert changed_variables(before, model) == []
    model.train()
    model(XS)
    assert changed_variables(before, model) == ["dropout.rngs.count", "norm.mean", "norm.var"]
    assert changed_variables(nnx.state(before), nnx.state(model), nnx.RngState) == ["dropout.rngs.count"]


def test_keys_bare_arrays_and_dtypes_are_compared():
    other = Model(seed=1)
    other.table = other.table.astype(jnp.uint32)
    expected = ["dropout.rngs.key", "layers.0.kernel", "layers.1.kernel", "table"]
    assert changed_variables(Model(), other) == expected


def test_a_nan_that_stays_is_no_change_and_the_smallest_step_is_one():
    model = Model()
    model.norm.mean[...] = jnp.nan
    before = nnx.clone(model)
    model.norm.var[...] = np.nextafter(np.float32(1), np.float32(2))
    assert changed_variables(before, model) == ["norm.var"]


def test_an_optimiser_can_be_compared():
    model = Model()
    before = nnx.clone(optimiser := nnx.Optimizer(model, optax.sgd(0.1), wrt=nnx.Param))
    optimiser.update(model, nnx.state(model, nnx.Param))
    assert changed_variables(before, optimiser) == ["step"]


def test_comparisons_that_would_mislead_are_refused():
    model = Model()
    with pytest.raises(ValueError, match="nnx.clone"):
        changed_variables(nnx.state(model), model)
    with pytest.raises(ValueError, match="only one has bias"):
        changed_variables(model, model.layers[0])
    with pytest.raises(ValueError, match="selects no variable"):
        changed_variables(model, Model(), nnx.PathContains("nrom"))
    with pytest.raises(TypeError, match="got ndarray"):
        changed_variables(XS, model)


@pytest.mark.parametrize("make", [Model, lambda: nnx.eval_shape(Model)], ids=["concrete", "abstract"])
def test_loaded_layers_compute_what_numpy_does(make):
    model, given = make(), weights()
    load_weights(model, given)
    for index, arrays in given["layers"].items():
        with jax.default_matmul_precision("highest"):
            result = model.layers[index](XS)
        np.testing.assert_allclose(result, XS @ arrays["kernel"] + arrays["bias"], atol=1e-5)
        assert type(model.layers[index].kernel) is nnx.Param


def test_dotted_names_and_states_load_and_only_the_selected_variables_change():
    before = nnx.clone(model := Model())
    load_weights(model, {"norm.mean": [1, 2], "norm.var": [3, 4]}, nnx.BatchStat)
    assert changed_variables(before, model) == ["norm.mean", "norm.var"]
    assert model.norm.var[...].tolist() == [3, 4]
    load_weights(model, nnx.state(other := Model(seed=1)), ...)
    assert changed_variables(other, model) == []


def test_the_models_dtype_and_sharding_are_kept():
    mesh = jax.make_mesh((1,), ("rows",), (jax.sharding.AxisType.Auto,), devices=jax.devices()[:1])
    sharding = jax.NamedSharding(mesh, jax.P("rows"))
    model = Model(dtype=jnp.bfloat16)
    kernel = model.layers[0].kernel
    kernel.set_value(jax.device_put(kernel.get_value(), sharding))
    load_weights(model, weights())
    assert (kernel.get_value().dtype, kernel.get_value().sharding) == (jnp.bfloat16, sharding)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ({"kernel": np.eye(2)}, "layers.1.bias is missing"),
        ({"kernel": np.eye(2), "bias": np.ones(1)}, r"layers.1.bias has shape \(1,\), expected \(2,\)"),
        ({"kernel": np.eye(2), "bias": np.ones(2), "gain": 1}, "layers.1.gain is not among"),
    ],
)
def test_weights_that_do_not_fit_change_nothing(last, message):
    before, given = nnx.clone(model := Model()), weights()
    given["layers"][1] = last
    with pytest.raises(ValueError, match=message):
        load_weights(model, given)
    assert changed_variables(before, model) == []


def test_weights_must_have_names():
    with pytest.raises(TypeError, match="got list"):
        load_weights(Model(), [np.eye(2)])


def test_a_float64_constant_that_jit_has_only_rounded_has_not_changed():
    model = Model()
    model.centre = np.array([0.1, 379_965.3])
    before = nnx.clone(model)
    nnx.jit(lambda model: None)(model)
    assert changed_variables(before, model) == []
    model.centre = model.centre + 1
    assert changed_variables(before, model) == ["centre"]
