"""What the manual names must exist: subcommands, options, make's targets, files and headings."""

import re

import pytest
from typer.main import get_command

from motebench.cli import application
from motebench.experiment.loading import load_experiment, parse_overrides
from motebench.experiment.points import expand
from support.manual import PAGES, ROOT, Command, anchors, code_spans, commands, links

SUBCOMMANDS = get_command(application()).commands
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
SOURCE_PATH = re.compile(r"(emulator|examples|experiments|firmware|harness|tests)/[a-z0-9_./-]*")
every_page = pytest.mark.parametrize("page", PAGES)


def options_of(name):
    parameters = SUBCOMMANDS[name].params
    return [
        {*each.opts, *each.secondary_opts} for each in parameters if each.opts[0].startswith("--")
    ]


def mentions(page, program):
    """In blocks and in running text."""
    spans = [Command(span) for span in code_spans(page) if span.startswith(f"{program} ")]
    return [each for each in commands(page) + spans if each.words[0] == program]


@every_page
def test_subcommands_take_the_options_shown(page):
    for command in mentions(page, "motebench"):
        if command.words[1] != "--help":
            known = set().union(*options_of(command.words[1]))
            assert set(OPTION.findall(command.text)) <= known, command.text


@every_page
def test_options_in_running_text_exist(page):
    known = set().union({"--help"}, *(each for name in SUBCOMMANDS for each in options_of(name)))
    spans = [span for span in code_spans(page) if span.split()[0] in SUBCOMMANDS or span[0] == "-"]
    assert set(OPTION.findall(" ".join(spans))) <= known


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_each_option_is_on_a_page_that_shows_its_subcommand(name):
    pages = [p for p in PAGES if any(each.words[1] == name for each in mentions(p, "motebench"))]
    shown = set(OPTION.findall(" ".join((ROOT / page).read_text() for page in pages)))
    assert pages
    assert [spellings for spellings in options_of(name) if not spellings & shown] == []


@every_page
def test_runs_that_are_long_or_need_hardware_are_valid_too(page):
    for command in commands(page):
        if command.words[:2] == ["motebench", "run"] and not command.is_synopsis:
            given = SUBCOMMANDS["run"].make_context("run", command.words[2:]).params
            if not given["experiment"].endswith(".toml"):
                overrides = parse_overrides(given["settings"] or ())
                assert expand(load_experiment(given["experiment"], overrides)).points


@every_page
def test_make_has_the_targets_and_variables_shown(page):
    makefile = (ROOT / "Makefile").read_text()
    for command in mentions(page, "make"):
        assert f"\n{command.words[1]}:" in makefile, command.text
        for variable in re.findall(r"([A-Z]+)=", command.text):
            assert re.search(rf"\$[$({{]+{variable}\b", makefile), command.text


@every_page
def test_links_lead_to_files_and_headings(page):
    for link in links(page):
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = ((ROOT / page).parent / file).resolve() if file else ROOT / page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@every_page
def test_paths_of_the_source_exist(page):
    for path in filter(SOURCE_PATH.fullmatch, code_spans(page)):
        assert (ROOT / path).exists() or (ROOT / "harness" / "motebench" / path).exists(), path


def test_the_readme_links_every_page():
    assert set(PAGES[1:]) <= {link.partition("#")[0] for link in links("README.md")}
