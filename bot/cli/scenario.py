"""`warpost scenario`: a scenario file, checked before anybody plays it."""

from pathlib import Path
from typing import Annotated

import typer

from engine.core.refusals import BadSetup

app = typer.Typer(help="Check a scenario file.", no_args_is_help=True)


@app.command()
def check(
    file: Annotated[str, typer.Argument(help="A scenario file, or a bundled scenario's name.")],
    board: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw the table as this PNG.")
    ] = None,
) -> None:
    """Explain every fault in a scenario. If it has none, describe it and draw its table.

    Example: warpost scenario check my-bridge.toml --board my-bridge.png
    """
    from bot.cli.files import scenario_source
    from engine.content.importing import import_scenario
    from engine.content.reports import scenario_map, scenario_report, scenario_scene

    data = scenario_source(file)
    try:
        scenario = import_scenario(data)
    except BadSetup as faults:
        for fault in str(faults).splitlines():
            typer.echo(f"{file}: {fault}", err=True)
        raise typer.Exit(2) from None
    typer.echo(
        "\n".join([*scenario_report(scenario), "", *scenario_map(scenario), "", "No faults."])
    )
    if board:
        from render.names import Names
        from render.picture import picture

        board.write_bytes(picture(scenario_scene(scenario), Names()))
        typer.echo(f"Drew the table in {board}.")
