"""An army mustered outside any game, so that it can be checked and described."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.content.library import bundled_names, bundled_scenario
from engine.core.army import Army
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.state import State
from engine.setup import unchecked_army


def parade(army: Army, scenarios: Iterable[Scenario] = ()) -> State:
    """Its squad types may be those of these scenarios, or of the bundled ones."""
    known = [*scenarios, *map(bundled_scenario, bundled_names("scenarios"))]
    suitable = [replace(each, units=()) for each in known if each.rules == army.rules]
    if not suitable:
        raise BadSetup(f"No scenario is played by the {army.rules} rules.")
    types = {entry.type for entry in army.unit}
    # A scenario's own types may replace the usual ones, so take the plainest that will do.
    best = min(suitable, key=lambda s: (-len(types & s.squad_types.keys()), len(s.squad_types)))
    return unchecked_army(best, "west", army)
