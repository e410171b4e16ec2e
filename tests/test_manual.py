"""The manual's links, Python names and flags exist, and it lists every result."""

import argparse
import re
from pkgutil import resolve_name

import pytest

from paintrace.cli import COMMANDS
from paintrace.pipeline import adapter
from paintrace.pipeline.stages import STAGES
from paintrace.shipped import shipped

ROOT = shipped("README.md").parent
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
ABOUT_OTHER_PROGRAMS = ("formats.md", "cluster.md", "gpu.md", "benchmarks.md")  # such as OpenPose and SLURM's plugin

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose_of(page):
    return FENCED.sub("", text_of(page))


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each file that the page links to, with the anchor if there is one."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        name, _, anchor = target.partition("#")
        yield (page.parent / (name or page.name)).resolve(), anchor


def python_names_of(page):
    """Dotted names within paintrace, and what the examples import from it."""
    # The files of the recipe for a method import each other. test_architecture.py runs them.
    examples = [code for _, code in FENCED.findall(text_of(page)) if not code.startswith("# src/")]
    text = "\n".join([prose_of(page), *examples])
    yield from re.findall(r"(?<![\w/.])paintrace(?:\.\w+)+", text)
    for module, names in re.findall(r"^from (paintrace\S*) import (.*)", text, re.MULTILINE):
        yield from (f"{module}.{name}" for name in names.split(", "))


def code_of(page):
    """Each line of a shell block or an indented block, and each span in backticks."""
    for language, code in FENCED.findall(text_of(page)):
        if language == "sh":
            yield from code.splitlines()
    yield from re.findall(r"^ {4}(.*)", prose_of(page), re.MULTILINE)
    yield from re.findall(r"`([^`]+)`", prose_of(page))


def exists(name):
    try:
        resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


@pytest.fixture(scope="module")
def flags():
    """By command. `run` also takes Snakemake's."""
    found = {}
    for name, module in COMMANDS.items():
        parser = argparse.ArgumentParser()
        module.add_arguments(parser)
        found[name] = set(FLAG.findall(parser.format_help()))
    found["run"] |= set(adapter.command_flags())
    return found


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in links_of(page):
        assert file.exists()
        assert not anchor or anchor in anchors_of(file), f"{file.name} has no #{anchor}"


def test_every_page_is_linked_from_another():
    linked = {file for page in PAGES for file, _ in links_of(page) if file != page.resolve()}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


@each_page
def test_python_names_exist(page):
    assert [name for name in python_names_of(page) if not exists(name)] == []


@each_page
def test_commands_and_flags_exist(page, flags):
    for code in code_of(page):
        if call := re.match(r"(?:\.venv/bin/)?paintrace\s+([a-z][\w-]*)([^#]*)", code):
            assert set(FLAG.findall(call[2])) <= flags[call[1]], code
        elif code.startswith("--") and page.name not in ABOUT_OTHER_PROGRAMS:
            assert set(FLAG.findall(code)) <= set().union(*flags.values()), code


def test_the_glossary_names_real_types():
    types = set(re.findall(r"`([A-Z]\w+)`", text_of(ROOT / "docs/glossary.md")))
    source = "".join(map(text_of, ROOT.glob("src/paintrace/**/*.py")))
    assert types and types <= set(re.findall(r"^(?:class )?([A-Z]\w+)", source, re.MULTILINE))


def test_every_result_is_listed():
    page = text_of(ROOT / "docs/results.md")
    for stage in STAGES.values():
        if stage.makes_results:
            for path in stage.outputs.values():
                fixed_part = path.removeprefix("{study}/").partition("{")[0]
                assert f"`{fixed_part}`" in page
