"""The HTML templates. Whatever they are given is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from sucre.analysis.comparison import LEFT_OUT
from sucre.analysis.errors import DISTANCES, FORMS, KINDS
from sucre.analysis.run_differences import file_name
from sucre.report import glossary
from sucre.report.html.direction import has_right_to_left

LETTERS = dict(zip(KINDS, "MFNAW", strict=True))
"""The badge of each kind of error."""


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("sucre.report.html", "data"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    made.globals |= {
        "KINDS": KINDS,
        "FORMS": FORMS,
        "DISTANCES": DISTANCES,
        "LEFT_OUT": LEFT_OUT,
        "LETTERS": LETTERS,
        "glossary": glossary,
    }
    made.filters["file_name"] = file_name
    made.tests["right_to_left"] = has_right_to_left
    return made


def render(template: str, /, **values: object) -> str:
    return environment().get_template(template).render(values)
