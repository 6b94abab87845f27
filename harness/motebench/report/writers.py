"""A document as PDF, HTML, LaTeX and CSV. The same document always gives the same bytes."""

import base64
import re
from collections.abc import Iterator
from functools import cache

import typst
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from motebench.report.document import Document, Table
from motebench.report.typesetting import printed_rows, prose_share
from motebench.storage.summary import Cell as CsvCell
from motebench.storage.summary import csv_bytes

_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # not an argument of a line break
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"\ensuremath{\pm}",
    "µ": r"\ensuremath{\mu}",
    "×": r"\ensuremath{\times}",
    "−": r"\ensuremath{-}",
    "Ω": r"\ensuremath{\Omega}",
    "–": "--",
    "’": "'",
    "\N{LEFT SINGLE QUOTATION MARK}": "`",
    "“": "``",
    "”": "''",
    "—": "---",
    "\n": " ",
}


def typst_string(text: object) -> str:
    """A string literal, in which no markup has any meaning."""
    curled = re.sub(r"(?<=\w)'", "’", str(text))
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda m: f"\\u{{{ord(m[0]):x}}}", curled) + '"'


def latex_text(text: object) -> str:
    """pdfLaTeX has no glyphs past Latin-1 without more packages, so those become code points."""
    return "".join(
        _LATEX.get(c) or (c if _plain_in_latex(c) else f"U+{ord(c):04X}") for c in str(text)
    )


def _plain_in_latex(character: str) -> bool:
    return " " <= character <= "~" or ("À" <= character <= "ÿ" and character not in "ÐÞðþ")


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        comment_start_string="{##",  # "{#" is common in Typst
    )
    environment.filters |= {
        "typst": typst_string,
        "latex": latex_text,
        "printed_rows": printed_rows,
        "prose_share": prose_share,
        "base64": lambda data: base64.b64encode(data).decode(),
    }
    return environment


def _render(template: str, **values: object) -> bytes:
    return _templates().get_template(template).render(values).encode()


def as_pdf(document: Document) -> bytes:
    source = _render("report.typ.j2", document=document)
    return typst.compile(source, ignore_system_fonts=True, pdf_tags=False)


def as_html(document: Document) -> bytes:
    return _render("report.html.j2", document=document)


def as_latex(document: Document) -> bytes:
    """Every table, as a document that compiles as it is."""
    return _render("tables.tex.j2", document=document)


def table_as_latex(table: Table, document: Document, number: int) -> bytes:
    """For `\\input` into a paper, with the label `tab:NAME-NUMBER`. It needs no package."""
    return _render("table.tex.j2", block=table, document=document, number=number)


def table_as_csv(table: Table) -> bytes:
    """A figure and its half-width are two columns of plain numbers. The caption is the last."""
    spread = [any(row[n].half_width for row in table.rows) for n in range(len(table.columns))]

    def header() -> Iterator[CsvCell]:
        for column, has_spread in zip(table.columns, spread, strict=True):
            name = ", ".join(column.heads)
            yield from (name, f"{name} ±") if has_spread else (name,)
        yield "Caption"

    def line(number: int) -> Iterator[CsvCell]:
        for column, cell, has_spread in zip(table.columns, table.rows[number], spread, strict=True):
            yield _digits(cell.value) if column.numeric else cell.text
            yield from [_digits(cell.half_width)] if has_spread else []
        yield " ".join((table.caption, *table.notes))

    return csv_bytes([header(), *map(line, range(len(table.rows)))])


def _digits(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.7g}")
