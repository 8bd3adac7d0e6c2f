"""Read one of the instructor's own files."""

from pathlib import Path

import click

from ..files import decode, encoding_remark


def read_text(path: Path, quiet: bool = False) -> tuple[str, str]:
    """Its text and its encoding. An encoding other than UTF-8 is named, unless that has been done already."""
    text, encoding = decode(path.read_bytes())
    if not quiet and (remark := encoding_remark(path, encoding)):
        click.echo(remark)
    return text, encoding
