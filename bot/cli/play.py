"""`warpost play`: a game with no Discord."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.setting_up import ArmyOption, HouseOption, ScenarioArgument, set_up
from bot.cli.terminal import Terminal
from engine import setup
from engine.computer import Level
from engine.core.dice import Dice, ScriptedDice, SeededDice
from engine.core.refusals import BadSetup
from engine.core.sides import SIDES, Speaker


def play(
    scenario: ScenarioArgument,
    west: ArmyOption = None,
    east: ArmyOption = None,
    house: HouseOption = None,
    seed: Annotated[int | None, typer.Option(help="Roll the same dice every time.")] = None,
    dice: Annotated[str | None, typer.Option(help="The dice, in order: '5 2 6'.")] = None,
    computer: Annotated[
        Literal["west", "east", "both"] | None, typer.Option(help="The side the computer plays.")
    ] = None,
    level: Annotated[Level, typer.Option(help="How well the computer plays.")] = "veteran",
    board: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rewrite this PNG after every event.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only one object, at the end of input.")
    ] = False,
) -> None:
    """Referee a game in the terminal, reading orders from standard input.

    Example: warpost play skirmish --computer east --board board.png
    """
    if seed is not None and dice is not None:
        raise BadSetup("Give --seed or --dice, not both.")
    chosen, armies = set_up(scenario, west, east, house)
    source: Dice = SeededDice(seed) if dice is None else ScriptedDice.from_text(dice)
    seats: dict[Speaker, Level] = {side: level for side in SIDES if computer in (side, "both")}

    start = setup.start(chosen, armies, source)
    terminal = Terminal(start, source, board, quiet=as_json, computer=seats)
    terminal.read(sys.stdin.buffer, prompt=sys.stdin.isatty())
    if as_json:
        print(json.dumps(terminal.summary()))
