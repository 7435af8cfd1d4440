"""A released import path. The rule detectors are in `sucre.detection.rules`."""

from sucre.detection.rules.conventions import Conventions
from sucre.detection.rules.detector import DETECTORS, default_detector, detect_markables

__all__ = ["DETECTORS", "Conventions", "default_detector", "detect_markables"]
