"""`warpost army` and `warpost scenario`: a player's own files, read and checked."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.game_setup import open_scenario, read_file, scenario_source, warn_of_encoding
from engine.content.importing import import_army, import_scenario
from engine.content.reports import (
    army_summary,
    import_report,
    scenario_map,
    scenario_report,
    scenario_scene,
)
from engine.content.text import decode, is_roster
from engine.content.toml_files import write_toml
from engine.core.refusals import BadSetup
from render.words import Names

army_app = typer.Typer(help="Read an army file or a roster.", no_args_is_help=True)


@army_app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="An army file, or a .ros, .rosz or .json roster.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="ARMY.toml", help="Write it as an army file."),
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(help="A scenario whose own squad types the army uses.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Show every profile of a roster.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print only one object.")] = False,
) -> None:
    """Name all that will play differently from the table, and show the army.

    Example: warpost army import my-list.rosz -o my-list.toml
    """
    data, scenarios = read_file(file), [open_scenario(scenario)] if scenario else []
    try:
        army, warnings = import_army(data, file.name, scenarios)
    except BadSetup as fault:
        raise BadSetup(f"{file}: {fault}") from None
    if output:
        if output.exists() and output.samefile(file):
            raise BadSetup(f"{output} is the file being read. Give -o another name.")
        output.write_text(write_toml(army), encoding="utf-8")
    if as_json:
        typer.echo(json.dumps(army_summary(army, scenarios, warnings)))
        return
    more = "Add --full to see every profile." if is_roster(data) and not full else ""
    lines = import_report(army, warnings, scenarios, more)
    if output:
        lines += ["", f"Wrote {output}."]
    typer.echo("\n".join(lines))


scenario_app = typer.Typer(help="Check a scenario file.", no_args_is_help=True)


@scenario_app.command()
def check(
    file: Annotated[str, typer.Argument(help="A scenario file, or a bundled scenario's name.")],
    board: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the table as this PNG.")
    ] = None,
) -> None:
    """Explain every fault in a scenario. If it has none, describe it and draw its table.

    Example: warpost scenario check my-bridge.toml --board my-bridge.png
    """
    data = scenario_source(file)
    try:
        scenario = import_scenario(data)
    except BadSetup as faults:
        for fault in str(faults).splitlines():
            typer.echo(f"{file}: {fault}", err=True)
        raise typer.Exit(2) from None
    warn_of_encoding(file, decode(data).warnings)
    typer.echo(
        "\n".join([*scenario_report(scenario), "", *scenario_map(scenario), "", "No faults."])
    )
    if board:
        from render.picture import picture

        board.write_bytes(picture(scenario_scene(scenario), Names()))
        typer.echo(f"Drew the table in {board}.")
