"""A report's content, whatever its format. All text is plain: each writer escapes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    listed: bool = True  # in the table of contents, if there is one


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Cell:
    text: str
    plus_minus: str = ""
    value: float | None = None  # in the column's unit, for sorting and CSV
    half_width: float | None = None

    def __str__(self) -> str:
        return f"{self.text} ± {self.plus_minus}" if self.plus_minus else self.text


DASH = Cell("–")


@dataclass(frozen=True)
class Column:
    heads: tuple[str, ...]  # outermost first; neighbours that share one are spanned by it
    numeric: bool = True
    prose: bool = False  # long text, which takes the spare width and wraps
    uniform: bool = True  # its figures have one unit, and are aligned on the point


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()  # in small type below it
    nested: int = 0  # leading columns that group the rows; print leaves out their repeats

    def header(self) -> list[list[tuple[str, int]]]:
        """Each line of the header, as texts and the number of columns that each spans."""
        depth = max(len(column.heads) for column in self.columns)
        padded = [
            (*c.heads[:-1], *[""] * (depth - len(c.heads)), c.heads[-1]) for c in self.columns
        ]
        upper = [
            [(key[-1], len(list(same))) for key, same in groupby(h[:line] for h in padded)]
            for line in range(1, depth)
        ]
        return [*upper, [(heads[-1], 1) for heads in padded]]


@dataclass(frozen=True)
class Figure:
    caption: str
    svg: bytes


Block = Heading | Paragraph | Bullets | Table | Figure


@dataclass(frozen=True)
class Document:
    name: str  # safe as a file name
    title: str
    subtitle: str
    provenance: str
    body: Sequence[Block]
    appendix: Sequence[Block] = ()
    abstract: Sequence[str] = ()  # paragraphs before the table of contents
    contents: bool = False

    def numbered(self) -> Iterator[tuple[str, int, Block]]:
        """Each block with its kind, and its number among blocks of that kind."""
        counts: dict[str, int] = {}
        for block in (*self.body, *self.appendix):
            kind = type(block).__name__.lower()
            counts[kind] = counts.get(kind, 0) + 1
            yield kind, counts[kind], block
