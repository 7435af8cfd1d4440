"""Training on gum/train with one job and with several: time, memory, and whether the models agree.

Seconds are wall-clock, of the whole command. Unless OMP_NUM_THREADS is 1, LightGBM uses every core
for the trees of a single job too.
"""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

from harness import (
    Usage,
    Workspace,
    argument_parser,
    describe_machine,
    print_table,
    say,
    workspace,
)

SAMPLING_SECONDS = 0.2


def descendants_megabytes(process: Path) -> float:
    """Their resident memory. Only Linux tells it."""
    total = 0.0
    with suppress(OSError):  # a process may end at any time
        for listing in process.glob("task/*/children"):
            for child in (Path("/proc", each) for each in listing.read_text().split()):
                pages = int((child / "statm").read_text().split()[1])
                total += pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + descendants_megabytes(child)
    return total


def train(space: Workspace, out: Path, *options: object) -> Usage:
    """Its memory is the peak of all its processes together."""
    say(f"Training {out.name}")
    command, peak = ("train", "--corpus", space.corpus("gum/train"), "--out", out), 0.0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(space.sucre, *command, *options)
        while not wait([running], SAMPLING_SECONDS).done:
            peak = max(peak, descendants_megabytes(Path("/proc/self")))
    usage = running.result()
    return usage._replace(megabytes=max(peak, usage.megabytes))


def rows(space: Workspace, markables: str, jobs: int) -> Iterator[list[object]]:
    models = {count: space.folder / f"{markables}-{count}-jobs.sucre" for count in (1, jobs)}
    usages = {}
    for count, out in models.items():
        usages[count] = usage = train(space, out, "--markables", markables, "--jobs", count)
        if out.read_bytes() != models[1].read_bytes():
            sys.exit(f"{count} jobs wrote another model than one job")
        times = f"{usage.seconds:.1f}", f"{usage.cpu_seconds:.1f}"
        speedup, same = usages[1].seconds / usage.seconds, "Yes" if count > 1 else ""
        yield [markables, count, *times, f"{speedup:.2f}", f"{usage.megabytes / 1024:.2f}", same]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--markables", choices=("gold", "detected"), default="gold")
    parser.add_argument("--jobs", type=int, default=2, help="to compare with one")
    arguments = parser.parse_args()
    with workspace(arguments) as space:
        space.corpus("gum/train")
        threads = os.environ.get("OMP_NUM_THREADS", "unset")
        print(f"{describe_machine()}, OMP_NUM_THREADS {threads}\n")
        header = "Markables", "Jobs", "Seconds", "Processor seconds", "Speed-up", "GB", "Same bytes"
        print_table(header, rows(space, arguments.markables, arguments.jobs))


if __name__ == "__main__":
    main()
