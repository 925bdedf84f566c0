"""What an army or a scenario is, in lines of plain text."""

from engine.core.army import Army
from engine.core.prose import count, inches
from engine.core.scenario import Crossing, Scenario
from engine.core.scene import Scene
from engine.core.sides import other


def army_report(army: Army) -> list[str]:
    units = (f"{n} {entry.name or entry.type}" for n, entry in enumerate(army.unit, 1))
    return [f"{army.name}: {count(len(army.unit), 'unit')}, {army.points} points", *units]


def scenario_report(scenario: Scenario) -> list[str]:
    table = scenario.table
    return [scenario.name, f"Table: {inches(table.width)} by {inches(table.depth)}"]


def scenario_scene(scenario: Scenario) -> Scene:
    victory = scenario.victory
    return Scene(
        title=scenario.name,
        table=scenario.table,
        blockade=scenario.blockade,
        goal=other(victory.attacker) if isinstance(victory, Crossing) else None,
        turn=0,
        turns=1,
        side=scenario.deploys_first,
        waiting=None,
        groups=(),
    )
