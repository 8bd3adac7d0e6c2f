"""Figures for the chapter on GPT-2."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from scipy.special import softmax

from jaxbook.plots import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, Panel, plot_arrays, tint
from jaxbook.plots.canvas import box, canvas, chart, text_width, write
from jaxbook.plots.style import BESIDE, MUTED

_UNUSED = "0.8"


def _pieces(tokenizer: Any, tokens: Any) -> list[str]:
    """The text of each token, with its spaces and line breaks made visible."""
    texts = (tokenizer.decode([int(token)], skip_special_tokens=False) for token in np.asarray(tokens))
    return [text.replace(" ", "␣").replace("\n", "\\n") for text in texts]


def plot_file(header: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Where each array of a safetensors file lies, coloured by its job."""
    jobs = {
        ".attn.bias": ("causal mask", GREY),
        ".attn.": ("attention", ORANGE),
        ".mlp.": ("MLP", GREEN),
        ".wpe.": ("positions", PURPLE),
        ".wte.": ("token embedding", BLUE),
    }
    ax = chart(ax, 8.5, 1.9)
    layers: dict[str, list[float]] = {}
    for name, entry in header.items():
        start, end = np.array(entry["data_offsets"]) / 1e6
        if colour := next((colour for part, (_, colour) in jobs.items() if part in name), None):
            ax.barh(0, end - start, left=start, color=tint(colour, 0.75), ec="white", lw=0.4)
        if ".h." in name:
            layers.setdefault(name.split(".")[2], []).extend([start, end])
    for layer, edges in layers.items():
        ax.plot([min(edges) + 1, max(edges) - 1], [0.5, 0.5], color=INK, lw=1)
        ax.text((min(edges) + max(edges)) / 2, 0.58, f"layer {layer}", ha="center", fontsize=9)
    handles = [Patch(color=tint(colour, 0.75), label=label) for label, colour in jobs.values()]
    ax.legend(handles=handles, ncols=len(handles), loc="lower center", bbox_to_anchor=(0.5, 1))
    ax.set(xlabel="megabytes after the header", yticks=[], ylim=(-0.45, 0.9))
    ax.spines["left"].set_visible(False)
    ax.margins(x=0)
    return ax


def plot_tokens(tokenizer: Any, texts: Sequence[str], ax: Axes | None = None) -> Axes:
    """A row for each text, cut into its tokens, with each token's number underneath."""
    encoded = [tokenizer.encode(text).ids for text in texts]
    pieces = [_pieces(tokenizer, tokens) for tokens in encoded]
    widths = [[max(text_width(piece, 0.42), 0.95) + 0.3 for piece in row] for row in pieces]
    ax = canvas(ax, max(map(sum, widths)), 1.6 * len(texts) - 0.3)
    for row, tokens in enumerate(encoded):
        middles = np.cumsum(widths[row]) - np.array(widths[row]) / 2
        for index, (token, x) in enumerate(zip(tokens, middles, strict=True)):
            size, fill = (widths[row][index] - 0.08, 0.8), tint((BLUE, ORANGE)[index % 2])
            box(ax, x, 1.6 * row + 0.4, size, pieces[row][index], fill, letters=0.42)
            write(ax, x, 1.6 * row + 1.08, str(token), 0.3, color=MUTED)
    return ax


def plot_likeliest(tokenizer: Any, distributions: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """The probabilities of up to eight likeliest tokens and of all the others, in each distribution."""
    rows = np.array(list(distributions.values()))
    best = np.argsort(-rows[0])[: min(8, np.count_nonzero(rows[0]))]
    columns = np.arange(len(best) + 1)
    ax, width = chart(ax, 8, 2.8), 0.8 / len(rows)
    for index, (label, row) in enumerate(zip(distributions, rows, strict=True)):
        places = columns + (index - (len(rows) - 1) / 2) * width
        ax.bar(places, [*row[best], 1 - row[best].sum()], width, label=label)
    ax.set_xticks(columns, [*_pieces(tokenizer, best), "all the\nothers"])
    ax.set(xlabel="next token", ylabel="probability")
    if len(rows) > 1:
        ax.legend(loc="upper center")
    return ax


def plot_errors(errors: Mapping[str, Any], tolerance: float, ax: Axes | None = None) -> Axes:
    """How far each version of the model is from the reference."""
    ax = chart(ax, 7, 2.2)
    sizes = np.array(list(errors.values()))
    ax.barh(list(errors), sizes, 0.6, color=[BLUE if size < tolerance else RED for size in sizes])
    ax.axvline(tolerance, color=INK, ls="--", lw=1)
    ax.annotate("our tolerance", (tolerance, 0), (5, 0), textcoords="offset points", va="center")
    ax.set(xscale="log", xlim=(1e-5, None), xlabel="largest error in the five logits")
    ax.invert_yaxis()
    return ax


def plot_surprises(tokenizer: Any, tokens: Any, surprises: Any, ax: Axes | None = None) -> Axes:
    """The surprise at each of `tokens`, and the mean."""
    ax = chart(ax, 7, 2.5)
    ax.bar(range(len(tokens)), np.asarray(surprises), 0.6, tick_label=_pieces(tokenizer, tokens))
    ax.axhline(float(np.mean(surprises)), color=INK, ls="--", lw=1, label="mean")
    ax.set(xlabel="the token that came next", ylabel="surprise, −log p")
    ax.legend()
    return ax


def plot_work(prompt: int, steps: int, slots: int, ax: Axes | None = None) -> Axes:
    """Which positions each step computes, when the text grows, when it is padded, and with a cache."""
    step, position = np.indices((steps, slots))
    real = position < prompt + step
    new = real & ((step == 0) | (position == prompt + step - 1))
    ways = {"growing text": (ORANGE, "white"), "padded text": (ORANGE, GREY), "cache": (BLUE, "white")}
    ax = canvas(ax, 3 * (slots + 1.5) + 0.5, steps + 4.6)
    for index, (title, (old, rest)) in enumerate(ways.items()):
        left, colours = 1.5 + index * (slots + 1.5), np.where(new, GREEN, np.where(real, old, rest))
        for row, column in np.ndindex(steps, slots):
            fill = tint(str(colours[row, column]), 0.7 if new[row, column] else 0.4)
            ax.add_patch(Rectangle((left + column, 1.2 + row), 1, 1, fc=fill, ec="0.85", lw=0.8))
        write(ax, left + slots / 2, 0.4, title, 0.7)
        write(ax, left + slots / 2, steps + 1.9, "position →", 0.55, color=MUTED)
    write(ax, 0.7, 1.2 + steps / 2, "← step", 0.55, color=MUTED, rotation=90)
    legend = {"computed for the first time": GREEN, "computed again": ORANGE, "padding": GREY, "stored": BLUE}
    x = 1.5
    for label, colour in legend.items():
        ax.add_patch(Rectangle((x, steps + 3.3), 0.8, 0.8, fc=tint(colour, 0.7 if colour == GREEN else 0.4)))
        write(ax, x + 1.1, steps + 3.7, label, 0.6, ha="left")
        x += text_width(label, 0.6) + 2.6
    return ax


def plot_product_times(counts: Sequence[int], seconds: Sequence[float], ax: Axes | None = None) -> Axes:
    """The time of one matrix product on several tokens, beside that of taking them one at a time."""
    ax = chart(ax, 7, 2.8)
    ax.loglog(counts, 1000 * seconds[0] * np.array(counts), "--", color=GREY, label="one token at a time")
    ax.loglog(counts, 1000 * np.array(seconds), "o-", label="all in one product")
    ax.set_xticks(counts, [str(count) for count in counts])
    ax.set(xlabel="number of tokens", ylabel="milliseconds")
    ax.minorticks_off()
    ax.legend(**BESIDE)
    return ax


def plot_visible(masks: Mapping[str, Any], ax: Axes | None = None) -> Axes:
    """Each (queries, slots) mask, with a 1 where the query sees the slot."""
    names = ("query", "slot")
    rows: list[list[Panel | str]] = []
    for title, mask in masks.items():
        seen = np.asarray(mask)
        colours = np.where(seen, BLUE, _UNUSED)
        panel = Panel(seen.astype(int), colours=colours, axis_names=names, caption="")
        rows.append([title, panel])
    return plot_arrays(*rows, ax=ax)


def plot_speeds(seconds: Mapping[str, float], floor: float, ax: Axes | None = None) -> Axes:
    """The time for each token of each way, against the time to read the weights."""
    ax = chart(ax, 7.5, 2.6)
    times = 1000 * np.array(list(seconds.values()))
    bars = ax.barh(list(seconds), times, 0.6, color=tint(BLUE, 0.7))
    labels = [f"{time / (1000 * floor):,.1f} × the floor" for time in times]
    ax.bar_label(bars, labels, padding=4, bbox={"fc": "white", "ec": "none", "pad": 1})
    ax.axvline(1000 * floor, color=INK, ls="--", lw=1, label="the floor")
    limits = min(1000 * floor, times.min()) / 3, 5 * times.max()
    ax.set(xscale="log", xlim=limits, xlabel="milliseconds for each token")
    ax.invert_yaxis()
    ax.legend(loc="lower right")
    return ax


def plot_tail(logits: Any, top_k: int, ax: Axes | None = None) -> Axes:
    """The total probability of the k likeliest tokens, against k."""
    totals = np.cumsum(np.sort(softmax(np.asarray(logits, float)))[::-1])
    ax = chart(ax, 7, 2.7)
    ax.semilogx(np.arange(1, len(totals) + 1), totals)
    ax.plot([top_k, top_k], [totals[top_k - 1], 1], color=RED, lw=3, label=f"what top-{top_k} removes")
    ax.axhline(1, color=GREY, lw=0.8)
    ax.set(xlabel="k", ylabel="total probability of\nthe k likeliest tokens", ylim=(0, 1.05))
    ax.legend(loc="lower right")
    return ax


def plot_padded_cache(prompt: Sequence[str], new: Sequence[str], padded: int, ax: Axes | None = None) -> Axes:
    """Whose keys and values each slot holds, after the padded prompt and after each new token."""
    rows: list[list[Panel | str]] = []
    slots = np.arange(padded + 2)
    for step in range(len(new) + 1):
        real = [*prompt, *new[:step]]
        held = [*real, *["pad"] * (padded - len(real)), *[""] * (len(slots) - max(padded, len(real)))]
        kinds = [slots < len(prompt), slots < len(real), slots < padded]
        colours = np.select(kinds, [BLUE, GREEN, ORANGE], _UNUSED)
        panel = Panel(held, colours=colours, highlight=slots < len(real), caption="")
        if step == 0:
            panel.axis_names, panel.show_indices = ("slot",), True
        rows.append([f"step {step}" if step else "prefill", panel])
    return plot_arrays(*rows, ax=ax)
