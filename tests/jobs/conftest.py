import shutil
from contextlib import chdir

import pytest

from tests.jobs import clans


@pytest.fixture(scope="session")
def clan_folder(sucre, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clans")
    with chdir(folder):
        clans.prepare(sucre)
    return folder


@pytest.fixture
def clan_workspace(clan_folder, tmp_path, monkeypatch):
    """A copy of what `clans.prepare` makes, as the current folder."""
    monkeypatch.chdir(shutil.copytree(clan_folder, tmp_path / "clans"))
