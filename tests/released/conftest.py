import pytest

from tests.released import workspace


@pytest.fixture(params=workspace.RELEASES, ids=lambda path: path.name)
def release(request, tmp_path, monkeypatch):
    """A release's folder. Its workspace is unpacked in the current one."""
    monkeypatch.chdir(tmp_path)
    workspace.unpack(request.param)
    return request.param
