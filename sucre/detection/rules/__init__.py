"""The rule detectors, over dependencies or constituent trees. They need no training."""
