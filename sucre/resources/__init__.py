"""The models and the demo corpus that ship with the package."""

from pathlib import Path

DEMO_FOLDER = Path(__file__).parent / "demo"
MODELS_FOLDER = Path(__file__).parent / "models"
