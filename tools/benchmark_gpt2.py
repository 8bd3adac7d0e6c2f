"""Time 64 greedy tokens of GPT-2 beside transformers, and beside reading the weights once for each token.

It needs PyTorch and transformers, which the book does not install.
"""

import importlib
import os
import statistics
import time
from collections.abc import Callable
from typing import Any

import click
import jax
import numpy as np

from jaxbook.chapters import gpt2
from jaxbook.devices import describe_devices
from jaxbook.timing import time_first_call

PROMPT = "The derivative of a function tells us"
STEPS = 64


@click.command(help=__doc__)
@click.option("--model", "name", default="openai-community/gpt2", show_default=True)
@click.option("--rounds", type=click.IntRange(1), default=7, show_default=True)
def main(name: str, rounds: int) -> None:
    torch, transformers = map(importlib.import_module, ["torch", "transformers"])
    if jax.default_backend() != "cpu":
        raise click.ClickException("The peers run on the CPU, so set JAX_PLATFORMS=cpu.")
    folder = gpt2.download(name)
    model, tokens = gpt2.load(folder), gpt2.load_tokenizer(folder).encode(PROMPT).ids
    peer = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).eval()
    prompt = torch.tensor([tokens])
    options = dict(attention_mask=torch.ones_like(prompt), do_sample=False, pad_token_id=0, eos_token_id=None)

    def ours() -> list[int]:
        return gpt2.generate(model, tokens, STEPS).tolist()

    def theirs() -> list[int]:
        with torch.inference_mode():
            return peer.generate(prompt, max_new_tokens=STEPS, **options)[0, len(tokens) :].tolist()

    # Of the ways that were tried, one threaded BLAS call reads this many bytes fastest.
    width = model.embedding.shape[1]
    size = sum(leaf.size for leaf in jax.tree.leaves((model.blocks, model.embedding)))
    matrix, vector = np.ones((size // width, width), np.float32), np.ones(width, np.float32)

    def limit() -> None:
        for _ in range(STEPS):
            matrix @ vector

    new, first, _ = time_first_call(ours)
    if new != theirs():
        raise click.ClickException("The two give different tokens.")
    entrants: dict[str, Callable[[], Any]] = {"generate": ours, "transformers": theirs, "the limit": limit}
    times: dict[str, list[float]] = {label: [] for label in entrants}
    for _ in range(rounds):
        for label, entrant in entrants.items():
            time.sleep(0.3)  # The last entrant's threads spin for a while before they sleep.
            times[label].append(time_first_call(entrant)[1])
    click.echo(
        f"JAX {jax.__version__} on {describe_devices()}, {os.cpu_count()} cores; transformers "
        f"{transformers.__version__}, PyTorch {torch.__version__} with {torch.get_num_threads()} threads"
    )
    median = {label: statistics.median(each) for label, each in times.items()}
    for label, each in times.items():
        click.echo(f"  {label:14}{median[label]:6.2f} s  ({min(each):.2f} to {max(each):.2f})")
    click.echo(
        f"generate is {median['transformers'] / median['generate']:.2f}× as fast as transformers, and takes "
        f"{median['generate'] / median['the limit']:.2f} times the limit. Its first call took {first:.1f} s."
    )


if __name__ == "__main__":
    main()
