"""Python's cycle collector, set for a process that does one job and ends."""

import atexit
import gc


def collect_rarely() -> None:
    """Documents make many objects and few cycles, and what is left at exit need not be searched."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
