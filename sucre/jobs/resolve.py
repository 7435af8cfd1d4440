"""`sucre resolve`: from text files to their chains. It needs no database."""

from collections.abc import Collection, Sequence
from pathlib import Path

from sucre.corpus.errors import SucreError, suggest
from sucre.corpus.progress import Progress
from sucre.formats.output import refuse_inputs, text_output
from sucre.formats.registry import FORMATS, write_documents
from sucre.formats.response import as_response
from sucre.formats.text.reader import read_texts, text_files
from sucre.report.terminal.results import chain_text
from sucre.resolver.text import TextResolver
from sucre.resources import find_model


def resolve_files(
    paths: Sequence[Path],
    model: str | None,
    pipeline: str | None,
    format: str,
    out: Path | None,
    trust: Collection[str],
    progress: Progress,
    encoding: str | None = None,
) -> None:
    """Each file is one document. `format` is `chains`, or any that can be written."""
    formats = ["chains", *(name for name, each in FORMATS.items() if each.write)]
    if format not in formats:
        raise SucreError(f"cannot write the format '{format}'; {suggest(format, formats)}")
    files, model_file = text_files(paths), find_model(model)
    refuse_inputs(out, [*files, model_file])
    with text_output(out) as stream:
        resolver = TextResolver(model_file, trust)
        responses = resolver.resolve_texts(read_texts(files, encoding), pipeline, progress)
        if format == "chains":
            stream.writelines(f"{chain_text(response)}\n" for response in responses)
        else:
            write_documents(map(as_response, responses), format, stream, progress.note)
