"""Where a kernel can run."""

from typing import Literal

from paintrace.errors import InputError

Device = Literal["cpu", "cuda"]


def check_device(device: str) -> None:
    """Refuse a device that this machine cannot compute on."""
    if device == "cpu":
        return
    if device != "cuda":
        raise InputError(f"`device` is {device!r}. Use cpu or cuda.")
    install = "Run `pip install '.[cuda]'` in paintrace's folder, or use `device: cpu`."
    try:
        from numba import config, cuda
    except (ImportError, AttributeError) as error:  # the latter, beside a NumPy that is too new for it
        raise InputError(f"`device: cuda` needs numba-cuda, which fails to load ({error}). {install}") from error
    if getattr(config, "ENABLE_CUDASIM", False):
        return
    if getattr(cuda, "implementation", None) != "NVIDIA":
        raise InputError(f"`device: cuda` needs numba-cuda, which is not installed. {install}")
    if not cuda.is_available():
        raise InputError(
            "`device: cuda` found no NVIDIA GPU. Run where `nvidia-smi` lists one (on a cluster, in a job "
            "that asks for one), or use `device: cpu`."
        )
