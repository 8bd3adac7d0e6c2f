"""Read a GPT-2 checkpoint into the transformer of chapter 21."""

import json
import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import jax
import numpy as np
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from ..transformer import Transformer
from ..transformer.layers import Params
from ._files import WEIGHTS, fetch, read_config

_WHOLE_TEXT = {"truncation": None, "padding": None}


def load(name_or_folder: str | os.PathLike[str]) -> Transformer:
    """A GPT-2 model in float32, from its name on the Hugging Face hub or from a folder.

    A folder must hold config.json and model.safetensors, which may be in several parts.

    >>> load("distilbert/distilgpt2")
    Transformer(vocabulary=50257, context=1024, width=768, heads=12, layers=6)
    """
    folder = fetch(name_or_folder, WEIGHTS)
    config = read_config(folder)
    with ExitStack() as stack:
        return _assemble(config, _index(folder, stack))


def load_tokenizer(name_or_folder: str | os.PathLike[str]) -> Any:
    """The model's tokenizer: `encode(text).ids` gives tokens, and `decode(tokens)` gives text.

    >>> load_tokenizer("distilbert/distilgpt2").encode("Rain falls").ids
    [31443, 8953]
    """
    if not (path := fetch(name_or_folder, "tokenizer.json") / "tokenizer.json").is_file():
        raise ValueError(f"{name_or_folder} has no tokenizer.json.")
    try:  # One that was saved after training may still cut or pad every text.
        tokenizer = Tokenizer.from_str(json.dumps(json.loads(path.read_bytes()) | _WHOLE_TEXT))
    except Exception as error:  # The library raises no narrower type.
        raise ValueError(f"{path} is damaged or incomplete: {error}") from None
    # From version 1 of tokenizers, only a compiled one can encode. transformers still needs version 0.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _index(folder: Path, stack: ExitStack) -> dict[str, tuple[Any, str]]:
    """For each array, the open file that holds it and its full name there."""
    whole = folder / "model.safetensors"
    if not (paths := [whole] if whole.exists() else sorted(folder.glob("model-*-of-*.safetensors"))):
        raise ValueError(f"{folder} has no model.safetensors. PyTorch's .bin files cannot be loaded.")
    index: dict[str, tuple[Any, str]] = {}
    for path in paths:
        try:
            file = stack.enter_context(safe_open(path, framework="numpy"))
        except SafetensorError as error:
            raise ValueError(f"{path} is damaged or incomplete: {error}") from None
        index |= {name.removeprefix("transformer."): (file, name) for name in list(file.keys())}
    if "lm_head.weight" in index:  # The two are one array, which may have been saved under either name.
        index.setdefault("wte.weight", index["lm_head.weight"])
    return index


def _assemble(config: dict[str, Any], index: dict[str, tuple[Any, str]]) -> Transformer:
    width, layers = config["n_embd"], config["n_layer"]
    hidden = config.get("n_inner") or 4 * width
    mismatch = "The weights do not have the GPT-2 architecture that config.json describes"
    if any(name.startswith(f"h.{layers}.") for name in index):
        raise ValueError(f"{mismatch}: there are more layers than {layers}.")

    def read(name: str, *shape: int) -> jax.Array:
        if name not in index:
            raise ValueError(f"{mismatch}: {name} is missing.")
        file, full_name = index[name]
        array = file.get_tensor(full_name)
        if array.shape != shape:
            raise ValueError(f"{mismatch}: {name} has shape {array.shape}, expected {shape}.")
        if array.dtype.kind in "iub":
            raise ValueError(f"{name} holds {array.dtype}. Quantised weights cannot be loaded.")
        return jax.device_put(array.astype(np.float32, copy=False))

    def dense(name: str, inputs: int, outputs: int) -> Params:
        return {"weight": read(f"{name}.weight", inputs, outputs), "bias": read(f"{name}.bias", outputs)}

    def norm(name: str) -> Params:
        return {"scale": read(f"{name}.weight", width), "bias": read(f"{name}.bias", width)}

    return Transformer(
        embedding=read("wte.weight", config["vocab_size"], width),
        positions=read("wpe.weight", config["n_positions"], width),
        blocks=[
            {
                "attention_norm": norm(f"h.{layer}.ln_1"),
                "qkv": dense(f"h.{layer}.attn.c_attn", width, 3 * width),
                "out": dense(f"h.{layer}.attn.c_proj", width, width),
                "mlp_norm": norm(f"h.{layer}.ln_2"),
                "up": dense(f"h.{layer}.mlp.c_fc", width, hidden),
                "down": dense(f"h.{layer}.mlp.c_proj", hidden, width),
            }
            for layer in range(layers)
        ],
        final_norm=norm("ln_f"),
        heads=config["n_head"],
        epsilon=config["layer_norm_epsilon"],
    )
