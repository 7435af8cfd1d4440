"""The models, feature files, migrations and demo corpus that ship with the package."""

import os
from hashlib import sha256
from pathlib import Path

from sucre.corpus.errors import SucreError


def _top_folder(name: str) -> Path:
    """A folder that stands beside `sucre/` in a clone, and inside it once installed."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).is_dir() else package.parent / name


FEATURES_FOLDER, MIGRATIONS_FOLDER = _top_folder("features"), _top_folder("migrations")
DEMO_FOLDER = Path(__file__).parent / "demo"
MODELS = {path.stem: path for path in sorted(Path(__file__).with_name("models").glob("*.sucre"))}
DEFAULT_MODEL = "en"
MULTILINGUAL_MODEL = "multilingual"
"""The default for text in another language than English."""
_EARLIER_MODELS = sorted(Path(__file__).with_name("models").glob("earlier/*.sucre"))
"""Those of earlier releases, without which their stored runs could not be explained."""


def shipped_with_digest(digest: str | None) -> Path | None:
    paths = [*MODELS.values(), *_EARLIER_MODELS]
    return next((path for path in paths if sha256(path.read_bytes()).hexdigest() == digest), None)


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
