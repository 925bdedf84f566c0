"""`warpost army`: a player's own army, from an army file or a roster."""

import json
from pathlib import Path
from typing import Annotated

import typer

from engine.core.refusals import BadSetup

app = typer.Typer(help="Read an army file or a roster.", no_args_is_help=True)


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="An army file, or a .ros, .rosz or .json roster.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="ARMY.toml", help="Write it as an army file."),
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(help="A scenario whose own squad types the army uses.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only one object.")] = False,
) -> None:
    """Show an army as it will play, and name all that was dropped or approximated.

    Example: warpost army import my-list.rosz -o my-list.toml
    """
    from bot.cli.files import open_scenario, read_file
    from engine.content.importing import import_army
    from engine.content.reports import army_report, army_summary
    from engine.content.writing import army_toml

    data, scenarios = read_file(file), [open_scenario(scenario)] if scenario else []
    try:
        army, warnings = import_army(data, file.name, scenarios)
    except BadSetup as fault:
        raise BadSetup(f"{file}: {fault}") from None
    if output:
        if output.exists() and output.samefile(file):
            raise BadSetup(f"{output} is the file being read. Give -o another name.")
        output.write_text(army_toml(army), encoding="utf-8")
    if as_json:
        typer.echo(json.dumps(army_summary(army, scenarios) | {"warnings": warnings}))
        return
    lines = army_report(army, scenarios)
    if warnings:
        lines += ["", "Warnings", *warnings]
    if output:
        lines += ["", f"Wrote {output}."]
    typer.echo("\n".join(lines))
