"""Loading a Hugging Face encoder, from a folder, the local cache or the hub."""

import shlex
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sucre.corpus.errors import SucreError
from sucre.preprocess.annotators.devices import choose_device, libraries

if TYPE_CHECKING:
    from sucre.preprocess.annotators.inference.encoder import Encoder


class Pin(NamedTuple):
    revision: str
    megabytes: int


PINS = {
    "FacebookAI/roberta-base": Pin("e2da8e2f811d1448a5b465c236feacd80ffbac7b", 500),
    "FacebookAI/xlm-roberta-base": Pin("e73636d4f797dec63c3081bb6ed5c7b0bb3f2089", 1130),
}
"""The encoders of the shipped models. Other weights under the same name would spoil them."""


def download_note(name: str) -> str | None:
    """What to say before a pinned encoder is fetched. None if it is here already."""
    libraries()
    if name not in PINS or Path(name).is_dir() or _is_cached(name):
        return None
    revision, megabytes = PINS[name]
    return (
        f"Downloading the encoder {name} (revision {revision[:7]}, {megabytes} MB) from "
        "Hugging Face. This happens once."
    )


def _is_cached(name: str) -> bool:
    """Whether the cache has a pinned encoder's weights, which are the last file to be fetched."""
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(name, "model.safetensors", revision=PINS[name].revision)
    return isinstance(found, str)


@lru_cache(maxsize=1)
def open_encoder(
    name: str, download: bool, device: str | None, quick: bool = True
) -> tuple[Any, "Encoder"]:
    """The tokenizer, and the model in 8 bits if it may be `quick` and the device can."""
    torch, _ = libraries()
    from sucre.preprocess.annotators.inference.encoder import FloatEncoder
    from sucre.preprocess.annotators.inference.packed import CALIBRATION_TEXT, PackedEncoder

    device = choose_device(device)
    tokenizer, model = load_encoder(name, download)
    # PyTorch 2.10 and older cannot say, and so use float32.
    is_known = device == "cpu" and hasattr(torch.cpu, "get_capabilities")
    capabilities = torch.cpu.get_capabilities() if is_known else {}
    precision = torch.bfloat16 if capabilities.get("avx512_bf16") else torch.float32
    # What 8 bits cost in accuracy is known only for the pinned encoders.
    if quick and name in PINS and capabilities.get("avx512_vnni") and PackedEncoder.can_run(model):
        sample = tokenizer(CALIBRATION_TEXT)["input_ids"]
        return tokenizer, PackedEncoder(model, sample, precision)
    return tokenizer, FloatEncoder(model, device, precision)


def load_encoder(name: str, download: bool) -> tuple[Any, Any]:
    """The tokenizer and the model, as transformers gives them."""
    _, transformers = libraries()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    limits: dict[str, Any] = {"trust_remote_code": False, "local_files_only": not download}
    if name in PINS:
        limits["revision"] = PINS[name].revision
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **limits)
        # The other implementations do not give their attention weights.
        model = transformers.AutoModel.from_pretrained(name, attn_implementation="eager", **limits)
    except Exception as error:
        if isinstance(error, OSError) and not download and not Path(name).exists():
            raise SucreError(
                f"the model reads vectors from the encoder {name!r}, which is not on this machine. "
                f"To let it be downloaded, pass --trust {shlex.quote(name)}"
            ) from None
        cause = str(error).strip().partition("\n")[0]
        raise SucreError(f"cannot load the encoder '{name}': {cause}") from None
    if getattr(model.config, "is_encoder_decoder", False):
        model = model.get_encoder()
    return tokenizer, model.eval().requires_grad_(False)
