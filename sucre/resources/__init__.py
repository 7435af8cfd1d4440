"""The models and the demo corpus that ship with the package."""

import os
from pathlib import Path

from sucre.corpus.errors import SucreError

DEMO_FOLDER = Path(__file__).parent / "demo"
MODELS = {path.stem: path for path in sorted(Path(__file__).with_name("models").glob("*.sucre"))}
DEFAULT_MODEL = "en"


def find_model(name: str | Path | None) -> Path:
    """The file that --model means: the user's own if there is one, or else a shipped model."""
    if name is None:
        return MODELS[DEFAULT_MODEL]
    if os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return Path(name)
    if str(name) not in MODELS:
        hint = f"make one with `sucre train`, or name a shipped one: {', '.join(MODELS)}"
        raise SucreError(f"there is no model file '{name}'; {hint}")
    return MODELS[str(name)]
