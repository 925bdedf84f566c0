"""`warpost play`: a game with no Discord."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import Terminal
from engine import opening
from engine.content.library import open_army, open_scenario
from engine.core.dice import Dice, ScriptedDice, SeededDice
from engine.core.house import read_house
from engine.core.refusals import BadSetup
from engine.core.sides import Side

ScenarioArgument = Annotated[str, typer.Argument(help="A bundled scenario's name, or a file.")]
ArmyOption = Annotated[
    str | None,
    typer.Option(metavar="ARMY", help="A bundled name, a file, or squads: '2 ranged, 2 tank'."),
]
HouseOption = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="A house rule. May be repeated.")
]


def play(
    scenario: ScenarioArgument,
    west: ArmyOption = None,
    east: ArmyOption = None,
    house: HouseOption = None,
    seed: Annotated[int | None, typer.Option(help="Roll the same dice every time.")] = None,
    dice: Annotated[str | None, typer.Option(help="The dice, in order: '5 2 6'.")] = None,
    board: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rewrite this PNG after every event.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only one object, at the end of input.")
    ] = False,
) -> None:
    """Referee a game in the terminal, reading orders from standard input.

    Example: warpost play skirmish --house turns=6 --board board.png
    """
    if seed is not None and dice is not None:
        raise BadSetup("Give --seed or --dice, not both.")
    chosen = opening.with_house(open_scenario(scenario), read_house(" ".join(house or [])))
    names: dict[Side, str | None] = {"west": west, "east": east}
    if chosen.units and (west or east):
        raise BadSetup(f"{chosen.name} places its own units, so it takes no --west or --east.")
    armies = {s: open_army(name, chosen, s) for s, name in names.items() if not chosen.units}
    source: Dice = SeededDice(seed) if dice is None else ScriptedDice.from_text(dice)

    terminal = Terminal(opening.start(chosen, armies, source), source, board, quiet=as_json)
    terminal.read(sys.stdin.buffer, prompt=sys.stdin.isatty())
    if as_json:
        print(json.dumps(terminal.summary()))
