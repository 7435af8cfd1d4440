"""Where an encoder runs: on the processor, or on a GPU."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sucre.corpus.errors import SucreError

_NAME = re.compile(r"cpu|mps|cuda(:(0|[1-9][0-9]*))?")


def libraries() -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise SucreError(
            "vectors need PyTorch and transformers: pip install 'sucre[vectors]'"
        ) from None
    return torch, transformers


def check_device(device: str | None, is_local: bool = True) -> None:
    """Refuse a bad name, or a GPU that is not here. A cluster's workers look for their own."""
    if device is None:
        return
    if not isinstance(device, str) or not _NAME.fullmatch(device):
        raise SucreError(f"there is no device {device!r}; use cpu, cuda, cuda:N or mps")
    if device == "cpu" or not is_local:
        return
    gpus = _gpus()
    if ("cuda:0" if device == "cuda" else device) not in gpus:
        raise SucreError(
            f"PyTorch {libraries()[0].__version__} finds no device '{device}' on this machine; "
            f"use --device {' or '.join([*gpus, 'cpu'])}"
        )


def choose_device(device: str | None) -> str:
    """The one that was named, or else the first GPU, or else the processor."""
    check_device(device)
    return device or next(iter(_gpus()), "cpu")


def _gpus() -> list[str]:
    torch, _ = libraries()
    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return [f"cuda:{n}" for n in range(count)] + ["mps"] * torch.backends.mps.is_available()


@contextmanager
def reporting_memory() -> Iterator[None]:
    """PyTorch's allocator, CUDA, cuBLAS and Metal each have their own error for a full GPU."""
    try:
        yield
    except RuntimeError as error:
        if not re.search("out of memory|CUBLAS_STATUS_ALLOC_FAILED", str(error)):
            raise
        raise SucreError(
            "the GPU ran out of memory; free some, use fewer --jobs, or pass --device cpu"
        ) from None
