"""`sucre export`: a corpus as it was loaded, or with a run's entities in place of the gold."""

from pathlib import Path

from sucre.corpus.progress import Progress
from sucre.db.database import Database
from sucre.db.user_columns import find_user_columns
from sucre.formats.output import text_output
from sucre.formats.registry import TABLES, write_documents
from sucre.formats.response import as_response
from sucre.formats.tables.folder import write_table_folder
from sucre.jobs.chains import select_documents


def export(
    database: Database,
    corpus: str,
    run: str | None,
    format: str,
    out: Path | None,
    progress: Progress,
    heads: bool = False,
) -> None:
    selected = select_documents(database, corpus, run, progress=progress)
    documents = selected if run is None else map(as_response, selected)
    if format == TABLES:
        with database.read() as connection:
            user_columns = find_user_columns(connection)
        write_table_folder(documents, user_columns, out)
        return
    with text_output(out) as stream:
        write_documents(documents, format, stream, progress.note)
