"""GPT-2's helpers: on tiny checkpoints beside NumPy, and on the real weights beside transformers."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import softmax
from scipy.stats import chisquare

from jaxbook.chapters import gpt2
from jaxbook.chapters.transformer import stack_blocks
from jaxbook.programs.counting import watch_compiler

pytestmark = pytest.mark.usefixtures("quick_compilation")

ROOT = Path(__file__).parents[2]
# The context is not a power of two, so that padding reaches past its end.
CONFIG = dict(model_type="gpt2", vocab_size=23, n_positions=150, n_embd=12, n_head=3, n_layer=2)
SHAPES = {"wte.weight": (23, 12), "wpe.weight": (150, 12), "ln_f.weight": (12,), "ln_f.bias": (12,)}
for layer in range(2):
    for part, shape in {
        "ln_1": (12,),
        "ln_2": (12,),
        "attn.c_attn": (12, 36),
        "attn.c_proj": (12, 12),
        "mlp.c_fc": (12, 48),
        "mlp.c_proj": (48, 12),
    }.items():
        SHAPES |= {f"h.{layer}.{part}.weight": shape, f"h.{layer}.{part}.bias": shape[-1:]}
RNG = np.random.default_rng(0)
WEIGHTS = {
    name: RNG.normal(size=shape).astype(np.float32) * (0.1 if "bias" in name else 0.6)
    for name, shape in SHAPES.items()
}
TEXT = RNG.integers(23, size=150).tolist()
REFERENCE = json.loads((Path(__file__).parent / "gpt2_from_transformers.json").read_text(encoding="utf-8"))


def numpy_logits(tokens, weights=WEIGHTS, epsilon=1e-5):
    w = {name: array.astype(np.float64) for name, array in weights.items()}

    def norm(name, x):
        x = x - x.mean(1, keepdims=True)
        return x / np.sqrt(x.var(1, keepdims=True) + epsilon) * w[f"{name}.weight"] + w[f"{name}.bias"]

    def dense(name, x):
        return x @ w[f"{name}.weight"] + w[f"{name}.bias"]

    x = w["wte.weight"][tokens] + w["wpe.weight"][: len(tokens)]
    for h in ("h.0", "h.1"):
        parts = np.split(dense(f"{h}.attn.c_attn", norm(f"{h}.ln_1", x)), 9, axis=1)
        heads = [
            softmax(np.where(np.tri(len(x)), q @ k.T / 2, -np.inf), axis=1) @ v
            for q, k, v in zip(parts[:3], parts[3:6], parts[6:], strict=True)
        ]
        x = x + dense(f"{h}.attn.c_proj", np.hstack(heads))
        u = dense(f"{h}.mlp.c_fc", norm(f"{h}.ln_2", x))
        x = x + dense(f"{h}.mlp.c_proj", u / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (u + 0.044715 * u**3))))
    return norm("ln_f", x) @ w["wte.weight"].T


def checkpoint(folder, weights=WEIGHTS, **changes):
    (folder / "config.json").write_text(json.dumps(CONFIG | changes))
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return gpt2.load(checkpoint(tmp_path_factory.mktemp("tiny")))


@pytest.mark.parametrize("length", [1, 16, 17, 150])
def test_logits_match_numpy(model, length):
    np.testing.assert_allclose(gpt2.logits(model, TEXT[:length]), numpy_logits(TEXT[:length]), atol=2e-4)


@pytest.mark.parametrize(
    ("length", "steps"), [(1, 20), (5, 0), (5, 1), (15, 9), (16, 9), (17, 9), (100, 28), (129, 21), (149, 1)]
)
def test_each_generated_token_is_the_likeliest(model, length, steps):
    new = gpt2.generate(model, TEXT[:length], steps).tolist()
    assert len(new) == steps
    assert new == numpy_logits(TEXT[:length] + new)[length - 1 : -1].argmax(1).tolist()


def test_stacked_layers_and_a_traced_prompt_give_the_same_tokens(model):
    traced = jax.jit(gpt2.generate, static_argnums=2)(stack_blocks(model), jnp.array(TEXT[:7]), 12)
    assert traced.tolist() == gpt2.generate(model, TEXT[:7], 12).tolist()


def test_other_prompts_keys_and_temperatures_compile_nothing(model):
    keys = list(jax.random.split(jax.random.key(0), 4))
    gpt2.generate(model, TEXT[:3], 8, keys[0], top_k=5)
    with watch_compiler() as compiler:
        for key, length, temperature in zip(keys, [1, 9, 40, 120], [0.5, 2, 0, np.float32(1)], strict=True):
            gpt2.generate(model, TEXT[:length], 8, key, temperature=temperature, top_k=5)
    assert not compiler.names


@pytest.mark.parametrize("top_k", [None, 3])
def test_two_sampled_tokens_have_the_models_joint_distribution(model, top_k):
    def chances(tokens):
        scores = numpy_logits(tokens)[-1]
        return softmax(np.where(scores >= np.sort(scores)[-(top_k or 23)], scores / 2, -np.inf))

    expected = np.array([p * chances([4, 9, token]) for token, p in enumerate(chances([4, 9]))]) * 2000
    sample = jax.vmap(lambda key: gpt2.generate(model, [4, 9], 2, key, temperature=2, top_k=top_k))
    counts = np.zeros((23, 23))
    np.add.at(counts, tuple(np.array(sample(jax.random.split(jax.random.key(0), 2000))).T), 1)
    assert not counts[expected == 0].any()
    common = expected > 5
    assert chisquare(counts[common], expected[common], sum_check=False).pvalue > 1e-3


def test_a_temperature_of_zero_is_greedy(model):
    cold = gpt2.generate(model, TEXT[:7], 8, jax.random.key(0), temperature=0, top_k=5)
    assert cold.tolist() == gpt2.generate(model, TEXT[:7], 8).tolist()


@pytest.mark.parametrize("fn", [gpt2.logits, lambda model, tokens: gpt2.generate(model, tokens, 3)])
@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        ([], "empty"),
        ([0] * 151, "too long: it has 151 tokens"),
        ([3, 23], "token 23 at position 1 is out of range"),
        (jnp.array([-1]), "token -1 at position 0 is out of range"),
        ([2**32 + 1], "out of range"),
        ([[1, 2]], r"shape \(1, 2\)"),
        ([1.5], "integers"),
        ("Rain", "tokenizer.encode"),
    ],
)
def test_a_bad_prompt_is_refused(model, fn, tokens, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        fn(model, tokens)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (dict(steps=149), "2 tokens and 149 steps make 151"),
        (dict(steps=-1), "steps must be at least 0"),
        (dict(key=None, temperature=0.5), "also give a key"),
        (dict(temperature=-1), "temperature must be"),
        (dict(temperature=np.nan), "temperature must be"),
        (dict(key=7), r"jax.random.key\(7\)"),
        (dict(top_k=0), "top_k must be at least 1"),
    ],
)
def test_a_bad_option_is_refused(model, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        gpt2.generate(model, [1, 2], **dict(steps=3, key=jax.random.key(0)) | options)


@pytest.mark.parametrize("dtype", [np.float16, jnp.bfloat16])
def test_a_checkpoint_as_training_may_leave_it(tmp_path, dtype):
    """In half precision, in two parts, with prefixes, and with the embedding under its other name."""
    weights = {name: array.astype(dtype) for name, array in WEIGHTS.items()}
    named = [(f"transformer.{name}".replace("transformer.wte", "lm_head"), w) for name, w in weights.items()]
    for part in (1, 2):
        save_file(dict(named[part - 1 :: 2]), tmp_path / f"model-0000{part}-of-00002.safetensors")
    config = json.dumps(CONFIG | {"layer_norm_epsilon": 0.1}, indent=1).replace("\n", "\r\n")
    (tmp_path / "config.json").write_bytes(config.encode("utf-8-sig"))
    actual = gpt2.logits(gpt2.load(str(tmp_path)), TEXT[:16])
    np.testing.assert_allclose(actual, numpy_logits(TEXT[:16], weights, epsilon=0.1), atol=2e-4)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (dict(model_type="bert"), "another architecture.*'bert'"),
        (dict(activation_function="relu"), "activation_function to 'relu'"),
        (dict(scale_attn_by_inverse_layer_idx=True), "scale_attn_by_inverse_layer_idx"),
        (dict(tie_word_embeddings=False), "tie_word_embeddings"),
        (dict(n_layer=1), "more layers than 1"),
        (dict(n_layer=3), "h.2.ln_1.weight is missing"),
        (dict(n_embd=24), r"wte.weight has shape \(23, 12\), expected \(23, 24\)"),
        (dict(n_head=5), "n_head does not divide"),
        (dict(n_head="3"), "n_head as '3'"),
        (dict(weights={name: w.astype(np.int8) for name, w in WEIGHTS.items()}), "Quantised"),
    ],
)
def test_another_architecture_is_refused(tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        gpt2.load(checkpoint(tmp_path, **changes))


@pytest.mark.parametrize(
    ("file", "problem"),
    [("config.json", "not a JSON object"), ("model.safetensors", "damaged or incomplete")],
)
def test_a_file_that_is_cut_short_or_missing_is_named(tmp_path, file, problem):
    path = checkpoint(tmp_path) / file
    with pytest.raises(NotADirectoryError, match="Give the folder"):
        gpt2.load(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match=f"{file} is {problem}"):
        gpt2.load(tmp_path)
    path.unlink()
    with pytest.raises(ValueError, match=f"has no {file}"):
        gpt2.load(tmp_path)


def test_a_tokenizer_that_was_saved_with_truncation_keeps_the_whole_text(tmp_path):
    spec = dict(
        version="1.0",
        truncation=dict(max_length=2, strategy="LongestFirst", stride=0, direction="Right"),
        added_tokens=[],
        model=dict(type="BPE", vocab={"a": 0, "b": 1, "ab": 2}, merges=[["a", "b"]]),
    )
    (path := tmp_path / "tokenizer.json").write_text(json.dumps(spec))
    assert gpt2.load_tokenizer(tmp_path).encode("abbaab").ids == [2, 1, 0, 2]
    path.write_text("{}")
    with pytest.raises(ValueError, match="tokenizer.json is damaged"):
        gpt2.load_tokenizer(tmp_path)


@pytest.mark.parametrize("folder", [Path("nowhere"), "./nowhere", "/no/such/folder", ""])
def test_a_missing_folder_is_named(folder):
    with pytest.raises(gpt2.ModelUnavailable, match=f"^There is no folder '{folder}'.$"):
        gpt2.load(folder)


@pytest.mark.once
def test_without_the_hub_a_reader_gets_one_sentence_and_the_tests_say_what_they_skip(tmp_path):
    with socket.socket() as closed:  # It is bound and does not listen, so it refuses every connection.
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        env = os.environ | dict(HF_ENDPOINT=hub, HF_HUB_CACHE=str(tmp_path), NO_PROXY="127.0.0.1")
        commands = [
            ["jaxbook", "run", "gpt2"],
            ["pytest", "notebooks/22_gpt2.ipynb", __file__, "-k", "ipynb or transformers_ or missing_folder"],
        ]
        reader, tests = (
            subprocess.run([sys.executable, "-m", *each], env=env, cwd=ROOT, capture_output=True, text=True)
            for each in commands
        )
    assert "could not be downloaded from the Hugging Face hub, so connect" in reader.stdout
    assert tests.returncode == 0 and "4 passed" in tests.stdout, tests.stdout
    assert "hub cannot be reached, so the tests that need GPT-2's real weights were skipped" in tests.stdout


@pytest.mark.hub
@pytest.mark.parametrize(
    "name",
    [
        "distilbert/distilgpt2",
        pytest.param("openai-community/gpt2", marks=[pytest.mark.slow, pytest.mark.once]),
    ],
)
def test_real_weights_give_transformers_logits_and_tokens(name):
    model, tokenizer = gpt2.load(name), gpt2.load_tokenizer(name)
    for case in REFERENCE["models"][name]:
        assert tokenizer.encode(case["prompt"]).ids == case["tokens"]
        last = np.asarray(gpt2.logits(model, case["tokens"]))[-1]
        np.testing.assert_allclose(last[case["top_tokens"]], case["top_logits"], rtol=0, atol=0.005)
        assert gpt2.generate(model, case["tokens"], 24).tolist() == case["next_tokens"]
