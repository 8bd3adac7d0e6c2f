"""`jaxbook init` and `jaxbook lab`."""

import os
from pathlib import Path

import click

from ..commands import jaxbook_command
from ..contents import CHAPTERS

WORKING_FOLDER = Path("jaxbook-work")

_REPORTS = {
    "copied": "copied",
    "kept": "already there, left as it is",
    "repaired": "it was empty, so it was copied again",
    "outdated": "left as it is; the book has a newer version",
    "unreadable": "left as it is; it cannot be read as a notebook",
    "replaced": "replaced by the current version; it had no edits",
    "beside": "the current version, put beside yours",
}


def _copy(folder: Path, update: bool) -> dict[Path, str]:
    from ..workspace import copy_notebooks

    if folder.exists() and not folder.is_dir():
        raise click.ClickException(f"{folder} is a file, and the notebooks need a folder.")
    try:
        return dict(copy_notebooks(folder, update))
    except OSError as error:
        raise click.ClickException(f"Cannot write the notebooks to {folder}: {error.strerror}.") from None


def _suggest_update(folder: Path, outcomes: dict[Path, str]) -> None:
    if {"outdated", "unreadable"} & set(outcomes.values()):
        command = jaxbook_command("init", folder.resolve(), "--update")
        click.echo(f"To get the book's current notebooks, and keep your edits: {command}")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--update", is_flag=True, help="Replace unedited notebooks; put new versions beside edited ones."
)
def init(folder: Path, update: bool) -> None:
    """Copy the notebooks to DIR, with outputs cleared. Your edits are never overwritten."""
    outcomes = _copy(folder, update)
    for path, outcome in outcomes.items():
        click.echo(f"{path}: {_REPORTS[outcome]}")
    _suggest_update(folder, outcomes)


@click.command(context_settings={"ignore_unknown_options": True}, options_metavar="")
@click.argument("args", metavar="[DIR] [OPTIONS]", nargs=-1, type=click.UNPROCESSED)
@click.option("--no-browser", is_flag=True, help="Print the address, and open no browser.")
@click.option("--port", type=click.IntRange(0, 65535), help="The port to serve on.")
def lab(args: tuple[str, ...], no_browser: bool, port: int | None) -> None:
    """Open the book in JupyterLab, in DIR (by default ./jaxbook-work).

    Missing notebooks are copied there first. Options not listed here go to JupyterLab.
    """
    from jupyterlab.labapp import LabApp

    from ..kernel import ENCRYPTION, own_kernel

    options = list(args)
    folder = Path(options.pop(0) if options and not options[0].startswith("-") else WORKING_FOLDER)
    outcomes = _copy(folder, update=False)
    click.echo(f"Your notebooks are in {folder.resolve()}. Press Ctrl-C twice to stop JupyterLab.")
    _suggest_update(folder, outcomes)

    settings = {
        "ServerApp.root_dir": folder.resolve(),
        "MappingKernelManager.transport_encryption": ENCRYPTION,
    }
    first = CHAPTERS[0].filename
    if outcomes.get(folder / first) == "copied":  # After that, JupyterLab reopens what was open.
        settings["LabApp.default_url"] = f"/lab/tree/{first}"
    if port is not None:
        settings["ServerApp.port"] = port
    given = {option.lstrip("-").partition("=")[0] for option in options}
    options += [f"--{name}={value}" for name, value in settings.items() if name not in given]
    if no_browser:
        options.append("--no-browser")
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "allow-root" not in given:
        options.append("--allow-root")  # The usual user in a container.
    with own_kernel():
        LabApp.launch_instance(argv=options)
