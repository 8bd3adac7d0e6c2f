"""The command line. Each command imports what it needs, so that `--help` and `init` do not load JAX."""

import io
import sys

import click

from .checking import check
from .classroom import assign, grade
from .environment import info
from .opening import init, lab
from .running import run


@click.group(
    commands=[lab, init, run, check, info, assign, grade],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="jaxbook")
def main() -> None:
    """Learn JAX from notebooks whose exercises answer back. Start with the command `lab`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Some consoles cannot write ✓.
