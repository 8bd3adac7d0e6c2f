"""GPT-2 on the transformer of chapter 21: load real weights, score a text, and continue it."""

from jaxbook.extras import require

require("huggingface_hub", "safetensors", "tokenizers")

from ._files import ModelUnavailable, download
from ._generating import generate, logits
from ._weights import load, load_tokenizer

__all__ = ["ModelUnavailable", "download", "generate", "load", "load_tokenizer", "logits"]
