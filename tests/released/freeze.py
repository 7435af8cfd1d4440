"""Freeze a release: install its commit in a temporary folder, and store what it makes.

Needs the test, spacy, vectors and wordnet extras, en_core_web_sm, WordNet, pg_dump, and a server
in SUCRE_TEST_POSTGRES. A file that the folder already has is never overwritten.
"""

import argparse
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def install(commit, scratch):
    """Returns the folders of the commit's source and of its installed package."""
    archive, source, target = scratch / "source.tar", scratch / "source", scratch / "installed"
    subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, source)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-index", "--target", target, source], check=True)
    return source, target


def copy_new_files(made, folder):
    for path in sorted(filter(Path.is_file, made.rglob("*"))):
        name = path.relative_to(made)
        if (folder / name).exists():
            same = (folder / name).read_bytes() == path.read_bytes()
            print(f"kept  {name}{'' if same else ' (it would now come out differently)'}")
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
            print(f"wrote {name}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default="914a96a")
    parser.add_argument("folder", nargs="?", type=Path, default=HERE / "1")
    arguments = parser.parse_args()
    server = os.environ.get("SUCRE_TEST_POSTGRES")
    if not server:
        parser.error("SUCRE_TEST_POSTGRES names no PostgreSQL server")
    os.environ.pop("SUCRE_DB", None)
    os.environ.pop("SUCRE_CACHE", None)
    os.environ["OMP_NUM_THREADS"] = "1"

    with TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        source, target = install(arguments.commit, scratch)
        # Imported only now, so that `sucre` is the release and not this checkout.
        sys.path[:0] = [str(target), str(ROOT)]
        from tests.released import recipe

        made, work = scratch / "made", scratch / "work"
        work.mkdir()
        with chdir(work):
            recipe.make(made, source / "features", server)
        copy_new_files(made, arguments.folder)


if __name__ == "__main__":
    main()
