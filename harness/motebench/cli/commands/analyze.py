"""`motebench analyze`: figures from a capture file."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def command(
    file: Annotated[Path, typer.Argument(help="A stored capture, or an instrument's export.")],
    channel: Annotated[str | None, _option("COLUMN", "The current or the shunt voltage.")] = None,
    marker: Annotated[str | None, _option("COLUMN", "Cut windows where this is high.")] = None,
    threshold: Annotated[str | None, _option("AMPS", "Cut windows above this, as 5mA.")] = None,
    shunt: Annotated[str | None, _option("OHMS", "Turns volts into a current.")] = None,
    supply: Annotated[str | None, _option("VOLTS", "The supply, for energies.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON alone.")] = False,
    plot: Annotated[Path | None, _option("FILE", "Draw the record: PNG, PDF or SVG.")] = None,
    burden: Annotated[str | None, _option("OHMS", "In series; the shunt by default.")] = None,
    idle: Annotated[str | None, _option("AMPS", "The baseline, for energy above idle.")] = None,
    marker_level: Annotated[str | None, _option("VOLTS", "Mid-swing by default.")] = None,
    active_low: Annotated[bool, typer.Option("--active-low", help="Low in a window.")] = False,
    hysteresis: Annotated[str, _option("AMPS", "End windows this far below the threshold.")] = "0",
    full_scale: Annotated[str | None, _option("VALUE", "Samples this large are clipped.")] = None,
    max_step: Annotated[str | None, _option("SECONDS", "A longer step is a gap.")] = None,
    unit: Annotated[str | None, _option("A|mA|V|...", "The channel's unit.")] = None,
    time: Annotated[str | None, _option("COLUMN", "The time column.")] = None,
    time_unit: Annotated[str | None, _option("s|ms|...", "The time column's unit.")] = None,
    step: Annotated[str | None, _option("SECONDS", "Take samples as evenly spaced.")] = None,
    separator: Annotated[str | None, _option("NAME", "comma, semicolon, tab or space.")] = None,
    decimal: Annotated[str | None, _option("NAME", "point or comma.")] = None,
    encoding: Annotated[str, _option("NAME", "utf-8 by default; cp1252, utf-16, ...")] = "utf-8",
) -> None:
    """Give the charge and energy of each window in a capture file."""
    from motebench.imported.analyze import analyze
    from motebench.imported.present import as_json, as_text
    from motebench.imported.record import Options
    from motebench.imported.units import parse_quantity

    def amount(option: str, text: str | None, *symbols: str) -> float | None:
        return None if text is None else parse_quantity(option, text, *symbols)

    options = Options(
        channel=channel,
        marker=marker,
        marker_level=amount("--marker-level", marker_level, "V"),
        active_low=active_low,
        threshold_a=amount("--threshold", threshold, "A"),
        hysteresis_a=parse_quantity("--hysteresis", hysteresis, "A"),
        shunt_ohm=amount("--shunt", shunt, "ohm"),
        burden_ohm=amount("--burden", burden, "ohm"),
        supply_v=amount("--supply", supply, "V"),
        idle_a=amount("--idle", idle, "A"),
        unit=unit,
        full_scale=amount("--full-scale", full_scale, "V", "A"),
        time=time,
        time_unit=time_unit,
        step_s=amount("--step", step, "s"),
        max_step_s=amount("--max-step", max_step, "s"),
        separator=separator,
        decimal=decimal,
        encoding=encoding,
    )
    if plot:
        from motebench.imported.plot import check_destination, draw

        check_destination(plot)
    analysis = analyze(file, options, outline=plot is not None)
    if plot:
        draw(analysis, options, file.name).savefig(plot)
    text = as_json(analysis) if json else as_text(analysis)
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
