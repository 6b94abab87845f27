"""The README and the pages under docs/, read as Markdown."""

import re
import shlex
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]
PLACEHOLDER = re.compile(r"\[|(^|[ =/])[A-Z]{3,}(\.\w+)?($|[ /])| [NS]($| )")
_FILE_NAME = re.compile(r"(?:#|%|/\*) ([\w-]+\.\w+)(?: \*/)?\n")


@dataclass
class Command:
    line: str
    output: list[str] = field(default_factory=list)  # the lines that the page shows after it

    @property
    def words(self):
        return shlex.split(self.line, comments=True)

    @property
    def text(self):
        return " ".join(self.words)

    @property
    def is_synopsis(self):
        return bool(PLACEHOLDER.search(self.text))


@dataclass
class Listing:
    language: str
    text: str

    @property
    def file_name(self):
        """A comment on the first line can name the file."""
        found = _FILE_NAME.match(self.text)
        return found and found[1]


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text())


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def examples(page):
    """Each command and listing, in order. An indented block holds commands."""
    found = []
    for token in _tokens(page):
        if token.type not in ("code_block", "fence"):
            continue
        if token.info in ("", "sh"):
            joined = re.sub(r"\\\n|\n +(?=\[)", " ", token.content)
            found += [Command(line) for line in joined.splitlines() if line.strip()]
        elif token.info == "console":
            for part in re.split(r"^\$ ", token.content, flags=re.MULTILINE)[1:]:
                line, *output = part.splitlines()
                found.append(Command(line, output))
        else:
            found.append(Listing(token.info, token.content))
    return found


def commands(page):
    return [each for each in examples(page) if isinstance(each, Command)]


def code_spans(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def links(page):
    found = (token.attrs.get("href") or token.attrs.get("src") for token in _inline(page))
    return [target for target in found if target]


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = _tokens(page)
    headings = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
