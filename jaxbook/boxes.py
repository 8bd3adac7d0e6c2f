"""Feedback as a box in Jupyter. Whatever it quotes of the reader's code stays text."""

import html
import re
from collections.abc import Iterable

GREEN, RED, GREY = "#009E73", "#D55E00", "#8A8A8A"


class Markdown(str):
    """Text that shows itself formatted in Jupyter, and without quotes in a terminal."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return str(self)


def box(heading: str, paragraphs: Iterable[str], colour: str, picture: str = "") -> str:
    """HTML with a coloured edge. An indented paragraph is code, and so is text in backticks."""
    body = "".join(map(_paragraph, paragraphs))
    style = f"border-left: 4px solid {colour}; padding: 0.3em 0.8em"
    # The classes keep MathJax away from dollar signs in a learner's error message.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">'
        f"<b>{inline(heading)}</b>{body}{picture}</div>"
    )


def _paragraph(text: str) -> str:
    if text.startswith("    "):
        return f'<pre style="margin: 0.4em 0">{html.escape(text)}</pre>'
    return f'<p style="margin: 0.4em 0">{inline(text)}</p>'


def inline(text: str) -> str:
    """Escaped text, with what stands in backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))
