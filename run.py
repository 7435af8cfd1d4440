#!/usr/bin/env python3
"""Set SUCRE up in .venv, then run its demo or its tests.

python3 run.py demo [ARGUMENTS FOR sucre demo]
python3 run.py test [ARGUMENTS FOR pytest]
"""

# An old Python must get as far as the version message, so the syntax here is plain.
import hashlib
import os
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "sucre-installed.txt"
# An editable install is searched last. So Python started in the folder above a clone named `sucre`
# would take the clone for the package, unless the clone is on its path.
ADD_TO_PATH = """import pathlib, sysconfig
file = pathlib.Path(sysconfig.get_path("purelib"), "sucre-clone.pth")
file.write_bytes(bytes(pathlib.Path.cwd()))"""


def set_up(command: "list[object]", failure: str) -> None:
    if subprocess.call([str(part) for part in command], cwd=ROOT, stdout=sys.stderr):
        sys.exit(failure)


def create_environment() -> None:
    if PYTHON.exists() and any(PROGRAMS.glob("pip*")):
        return
    print("Creating .venv", file=sys.stderr)
    set_up(
        [sys.executable, "-m", "venv", "--clear", VENV],
        "Could not create .venv. On Debian and Ubuntu: sudo apt install python3-venv",
    )


def install(target: str) -> None:
    """Install the project, unless this pyproject.toml has been installed from this folder."""
    digest = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = STAMP.read_text().split() if STAMP.exists() else []
    installed = stamp[1:] if stamp[:1] == [digest] else []
    if any(each.startswith(target) for each in installed):
        return
    print("Installing SUCRE and its dependencies into .venv", file=sys.stderr)
    set_up(
        [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target],
        "The install failed; pip says why above. To start afresh, delete .venv.",
    )
    set_up([PYTHON, "-c", ADD_TO_PATH], "Could not write to .venv.")
    STAMP.write_text("\n".join([digest, *installed, target]))


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        needed, found = ".".join(map(str, OLDEST_PYTHON)), sys.version.split()[0]
        sys.exit(f"SUCRE needs Python {needed} or newer, and this is Python {found}.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments[:1] not in (["demo"], ["test"]):
        sys.exit(__doc__)
    job, *extra = arguments
    create_environment()
    environment = {**os.environ, "PATH": os.pathsep.join([str(PROGRAMS), *os.get_exec_path()])}
    if job == "demo":
        install(".")
        return subprocess.call([str(PROGRAMS / "sucre"), "demo", *extra], env=environment)
    install(".[serve,test]")
    pytest = [str(PYTHON), "-m", "pytest", "-n", "2"]
    return subprocess.call([*pytest, *extra], cwd=ROOT, env=environment)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
