"""Which device JAX computes on."""

import shutil
import subprocess

import jax

__all__ = ["describe_devices", "nvidia_gpus"]


def describe_devices() -> str:
    """The devices that JAX uses by default, such as `cpu` or `gpu (2 × NVIDIA H100)`."""
    devices = jax.devices()
    platform, kind = devices[0].platform, devices[0].device_kind
    if len(devices) > 1:
        return f"{platform} ({len(devices)} × {kind})"
    return platform if kind == platform else f"{platform} ({kind})"


def nvidia_gpus() -> list[str]:
    """The GPUs that NVIDIA's driver lists, whether or not JAX can use them."""
    if not shutil.which("nvidia-smi"):
        return []
    try:
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, timeout=20).stdout
    except (OSError, subprocess.TimeoutExpired):
        return []
    lines = [line for line in listing.splitlines() if line.startswith("GPU ")]
    return [line.partition(": ")[2].partition(" (UUID")[0] for line in lines]
