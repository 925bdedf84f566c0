"""The options that say which game is played, for the commands that play one."""

from typing import Annotated

import typer

from bot.cli.files import open_army, open_scenario
from engine import setup
from engine.core.army import Army
from engine.core.house import read_house
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import Side

ScenarioArgument = Annotated[str, typer.Argument(help="A bundled scenario's name, or a file.")]
ArmyOption = Annotated[
    str | None,
    typer.Option(metavar="ARMY", help="A bundled name, a file, or squads: '2 ranged, 2 tank'."),
]
HouseOption = Annotated[
    list[str] | None, typer.Option(metavar="KEY=VALUE", help="A house rule. May be repeated.")
]


def set_up(
    scenario: str, west: str | None, east: str | None, house: list[str] | None
) -> tuple[Scenario, dict[Side, Army]]:
    chosen = setup.with_house(open_scenario(scenario), read_house(" ".join(house or [])))
    names: dict[Side, str | None] = {"west": west, "east": east}
    if chosen.units and (west or east):
        raise BadSetup(f"{chosen.name} places its own units, so it takes no --west or --east.")
    return chosen, {s: open_army(name, chosen, s) for s, name in names.items() if not chosen.units}
