"""The commands, in the order that help lists them."""

import typer

from sucre.cli import data, diagnosis, explanations, features, models, results, text

app = typer.Typer(
    help="A coreference workbench: corpora in tables, a small feature language, any classifier.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (
    *(models.demo, data.load, data.corpora, data.runs, data.drop, data.sql, data.export),
    *(features.check, features.links, features.extract),
    *(features.import_features, features.store_features),
    *(models.train, models.decode, results.score, results.chains),
    *(text.annotate, text.resolve),
    *(diagnosis.testbed, diagnosis.compare, diagnosis.ablate),
    *(explanations.explain, explanations.errors, explanations.report),
):
    app.command()(command)
