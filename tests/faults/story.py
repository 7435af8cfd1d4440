"""The commands that the faults befall."""

from pathlib import Path
from shlex import quote

import sqlalchemy as sa

from sucre.resources import DEMO_FOLDER

DOCUMENTS = 12
LOAD = f"load {quote(str(DEMO_FOLDER / 'train.conllu'))} --corpus c --language en"
# Detected markables get their ids from the run, as its links do.
RULES = quote(str(Path(__file__).with_name("rules.fdl")))
DECODE = f"decode --corpus c --run r --rules {RULES} --markables detected"
TRAIN = "train --corpus c --features soon --classifier tree"

# Both are inside a transaction, with rows written and not yet committed.
MID_LOAD = ("sucre.jobs.load.store_document", 5)
MID_DECODE = ("sucre.db.runs._store_result", 10)
STORED = 7
"""The documents of the batches before that one."""


def with_password(url):
    """The URL and its password. A server that asks for none ignores the one added here."""
    password = sa.make_url(url).password or "hunter2"
    return sa.make_url(url).set(password=password).render_as_string(hide_password=False), password
