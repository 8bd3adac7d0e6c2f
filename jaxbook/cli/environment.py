"""`jaxbook info`."""

import os
import platform
import sys
from importlib.metadata import version

import click

from ..commands import install_command
from ..errors import summarise_error


@click.command()
def info() -> None:
    """Show versions and devices, and what to install if a GPU is present but unused."""
    import jax

    from ..devices import describe_devices, nvidia_gpus

    click.echo(f"{'Python':11} {platform.python_version()} ({sys.executable})")
    for package in ("jaxbook", "jax", "jaxlib", "numpy", "jupyterlab"):
        click.echo(f"{package:11} {version(package)}")
    chosen = os.environ.get("JAX_PLATFORMS")
    try:
        click.echo(f"{'device':11} {describe_devices()}")
    except (RuntimeError, AssertionError) as error:  # JAX asserts if it skips every platform asked for.
        cause = (
            f"JAX_PLATFORMS={chosen} asks for one that it cannot use" if chosen else summarise_error(error)
        )
        raise click.ClickException(f"JAX found no device: {cause}.") from None

    gpus = nvidia_gpus() if jax.default_backend() == "cpu" else []
    if not gpus:
        return
    click.echo(f"\nThis machine has a GPU that JAX is not using: {', '.join(gpus)}.")
    if chosen:
        click.echo(f"JAX_PLATFORMS is set to {chosen}. Unset it to let JAX choose.")
    elif sys.platform != "linux":
        click.echo("JAX's CUDA build runs only on Linux. On Windows, use WSL 2.")
    else:
        command = install_command(f"jax[cuda12]=={jax.__version__}")
        click.echo(f"To install JAX's build for it: {command}")
        click.echo("If that is installed already, check the driver's version and CUDA_VISIBLE_DEVICES.")
