"""The examples of each page run, in order, in a folder where `sucre demo` has run."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from sucre.cli.commands import app

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""
COMMAND = re.compile(rf"(?:#[^\n]*|{QUOTED}|[^\n])+")


def read(page):
    return page.read_text(encoding="utf-8")


def needs_shell(command):
    bare = re.sub(rf"{QUOTED}|#.*", "", command)
    return not command.startswith("sucre ") or re.search(r"[|&;<>$*`]", bare)


def bash(code):
    """What the code prints. It must succeed."""
    # With -P, a folder named sucre among the examples' files is not taken for the package.
    prelude = f'set -eo pipefail\nsucre() {{ {shlex.quote(sys.executable)} -Pm sucre "$@"; }}\n'
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command, environment = ["bash", "-c", prelude + code], {**os.environ, "PATH": path}
    return subprocess.check_output(command, env=environment, encoding="utf-8")


def run_shell(sucre, code):
    commands = [c for c in COMMAND.findall(code.replace("\\\n", "")) if not c.startswith("#")]
    if any(map(needs_shell, commands)):
        bash(code)
        return
    for command in commands:
        sucre.ok(command.removeprefix("sucre "))


def run_sql(sucre, code):
    for statement in re.split(r";[ \t]*\n", code):
        if statement.strip():
            sucre.ok("sql --write --", statement)


def run_features(sucre, code):
    named = re.match(r"# *([\w.-]+\.fdl)\b", code)
    path = Path(named[1] if named else "example.fdl")
    path.write_text(code, encoding="utf-8")
    sucre.ok("check", path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, sucre, workspace):
    runners, namespace = {"sh": run_shell, "sql": run_sql, "fdl": run_features}, {}
    for language, code in BLOCK.findall(read(page)):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        elif language in runners:
            runners[language](sucre, code)
        else:
            assert language in ("", "text", "console", "pycon", "toml", "json", "yaml", "csv")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_relative_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", read(page)))
    broken = []
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert not broken


def test_every_command_and_option_is_documented_and_no_other():
    introduction, *sections = re.split(r"^## ", read(ROOT / "docs" / "commands.md"), flags=re.M)
    for page in PAGES:
        parts = re.split(r"^## ", read(page), flags=re.M)
        sections += [part.removeprefix("sucre ") for part in parts if part.startswith("sucre ")]
    documented = {}
    for section in sections:
        cells = "".join(re.findall(r"^\| ([^|]*)", introduction + section, re.MULTILINE))
        documented[section.split("\n")[0]] = set(re.findall(r"--[\w-]+", cells))
    actual = {}
    for name, command in get_command(app).commands.items():
        names = (each for option in command.params for each in option.opts + option.secondary_opts)
        actual[name] = {"--help", "--db", *(each for each in names if each.startswith("--"))}
    assert documented == actual
