from pathlib import Path
from zipfile import ZipFile

import pytest
import sqlalchemy as sa

from tests.faults.story import DECODE, TRAIN, with_password


def test_no_message_log_row_or_file_holds_it(sucre, on_server, contents, caplog):
    url, password = with_password(on_server)
    caplog.set_level("DEBUG")
    succeeding = [f"{TRAIN} --out m.sucre", "decode --corpus c --run m --model m.sucre", "runs"]
    failing = ["sql 'SELECT nothing'", "score --run absent", f"{DECODE} --run m"]
    outcomes = [sucre(command, "--db", url) for command in (*succeeding, *failing)]
    outcomes.append(sucre("corpora --db", url.replace(sa.make_url(url).database, "absent")))
    assert [each.code for each in outcomes] == [0, 0, 0, 1, 1, 1, 1]
    with ZipFile("m.sucre") as model:
        members = [model.read(name) for name in model.namelist()]
    assert password not in f"{outcomes} {caplog.text} {contents(url)} {members}"


@pytest.mark.parametrize(
    "arguments",
    [
        "corpora postgresql://ann:hunter2@127.0.0.1/sucre",
        "corpora --bd=postgresql://ann:hunter2@127.0.0.1/sucre",
        "load postgresql://ann@127.0.0.1/sucre?password=hunter2 --corpus c",
        "corpora --db postgresql:/ann:hunter2@127.0.0.1/sucre",
        "corpora --db postgresql//ann:hunter2@127.0.0.1/sucre",
        "corpora --db 'host=127.0.0.1 user=ann password=hunter2'",
        "corpora --db postgresql://ann:x@hunter2?y@127.0.0.1/sucre",
        "corpora --db ann:hunter2@127.0.0.1/sucre",
        "corpora --db ann:hunter2@127.0.0.1",
        "corpora --db //ann:hunter2@127.0.0.1:5432/sucre",
        "corpora --db ann:hun/ter:hunter2@127.0.0.1/sucre",
        "corpora --db sqlite://ann:hunter2@127.0.0.1/sucre",
        "corpora --db jdbc:postgresql://127.0.0.1/sucre?password=hunter2",
        "corpora ann:hunter2@127.0.0.1/sucre",
        "corpora --bd=ann:hunter2@127.0.0.1/sucre",
        "corpora mysql://ann:hunter2@127.0.0.1/sucre",
    ],
)
def test_a_misplaced_or_misspelt_url_is_not_repeated(arguments, sucre):
    message = sucre.refusal(arguments)
    assert "URL" in message and "hunter2" not in message
    assert not list(Path().iterdir())
