"""Find a checkpoint's folder, on this machine or on the Hugging Face hub, and read its configuration."""

import json
import os
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

WEIGHTS = "model*.safetensors"

# Each setting that would change the arithmetic, with the values that chapter 21's model has, default first.
_SETTINGS: dict[str, tuple[Any, ...]] = {
    "activation_function": ("gelu_new", "gelu_pytorch_tanh", "gelu_fast"),
    "add_cross_attention": (False,),
    "scale_attn_by_inverse_layer_idx": (False,),
    "scale_attn_weights": (True,),
    "tie_word_embeddings": (True,),
}
_DEFAULTS = dict(
    vocab_size=50257, n_positions=1024, n_embd=768, n_layer=12, n_head=12, layer_norm_epsilon=1e-5
)


class ModelUnavailable(FileNotFoundError):
    """There is no such folder, and the hub cannot be reached or has no such model.

    >>> download("./nowhere")  # doctest: +IGNORE_EXCEPTION_DETAIL
    Traceback (most recent call last):
    ModelUnavailable: There is no folder './nowhere'.
    """

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [str(self)]


def download(name_or_folder: str | os.PathLike[str]) -> Path:
    """The folder with a GPT-2 checkpoint: the one that you name, or the hub client's copy of a model.

    A model is downloaded only once. After that, this works without a network.

    >>> (download("distilbert/distilgpt2") / "model.safetensors").is_file()
    True
    """
    return fetch(name_or_folder, WEIGHTS, "tokenizer.json")


def fetch(name_or_folder: str | os.PathLike[str], *patterns: str) -> Path:
    """The checkpoint's folder. From the hub, only config.json and the files that match are downloaded."""
    name = os.fspath(name_or_folder)
    if name and (folder := Path(os.path.expanduser(name))).is_dir():
        return folder
    if os.path.isfile(name):
        raise NotADirectoryError(f"{name!r} is a file. Give the folder that holds it and config.json.")
    no_folder = f"There is no folder {name!r}"
    if not isinstance(name_or_folder, str) or name.startswith((".", "~")):
        raise ModelUnavailable(f"{no_folder}.")
    try:
        # Another architecture is refused before its weights are downloaded, since they may be huge.
        read_config(_from_hub(name, "config.json"))
        return _from_hub(name, "config.json", *patterns)
    except HFValidationError:
        raise ModelUnavailable(f"{no_folder}.") from None
    except RepositoryNotFoundError:
        raise ModelUnavailable(f"{no_folder}, and the Hugging Face hub has no such public model.") from None
    except OSError as error:
        if error.errno:  # A fault of this machine, such as a full disk, speaks for itself.
            raise
        raise ModelUnavailable(
            f"{name} could not be downloaded from the Hugging Face hub, so connect to the internet, or "
            "give the path of a folder that holds its config.json, model.safetensors and tokenizer.json."
        ) from error


def _from_hub(name: str, *patterns: str) -> Path:
    return Path(huggingface_hub.snapshot_download(name, allow_patterns=list(patterns)))


def read_config(folder: Path) -> dict[str, Any]:
    """The folder's config.json with GPT-2's defaults, or an error if it describes another model."""
    if not (path := folder / "config.json").is_file():
        raise ValueError(f"{folder} has no config.json, so it is not a GPT-2 checkpoint.")
    try:
        config = _DEFAULTS | (given := json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is not a JSON object: {error}") from None
    # The earliest checkpoints have no model_type.
    if (kind := given.get("model_type", "gpt2" if "n_head" in given else None)) != "gpt2":
        raise ValueError(
            f"This checkpoint has another architecture: its config.json gives the model_type {kind!r}, "
            "and only 'gpt2' can be loaded."
        )
    for setting, allowed in _SETTINGS.items():
        if config.get(setting, allowed[0]) not in allowed:
            raise ValueError(
                f"This checkpoint changes GPT-2's architecture: its config.json sets {setting} to "
                f"{config[setting]!r}, and only {allowed[0]!r} is supported."
            )
    for setting, default in _DEFAULTS.items():
        if type(config[setting]) is not type(default) or config[setting] <= 0:
            raise ValueError(f"{path} gives {setting} as {config[setting]!r}, not a number like {default}.")
    if config["n_embd"] % config["n_head"]:
        raise ValueError(f"In {path}, n_head does not divide n_embd.")
    return config
