"""Armies and scenarios from bytes that somebody sent. Nothing here opens a file of theirs."""

from collections.abc import Iterable

from msgspec.structs import replace

from engine.content.army_file import Imported, read_listed
from engine.content.faults import Faults
from engine.content.library import draft_scenario
from engine.content.limits import LARGEST_UPLOAD
from engine.content.parade import parade
from engine.content.playability import check_playable
from engine.core.refusals import BadSetup
from engine.core.scenario import Scenario
from engine.core.sides import SIDES
from engine.setup import lined_up, size_faults
from engine.victory import PLAIN_VICTORY

__all__ = ["LARGEST_UPLOAD", "Imported", "import_army", "import_scenario"]


def import_army(data: bytes, filename: str = "", scenarios: Iterable[Scenario] = ()) -> Imported:
    """Our TOML or any roster, recognised by its content. Its rule set can muster the army.

    `filename` only names a roster that has no name. `scenarios` are those besides the bundled
    ones whose own squad types the army may use.
    """
    army, warnings = read_listed(data, filename)
    state = parade(army, scenarios)
    if too_large := list(size_faults("It", state.living())):
        return Imported(army, (*(f"The army: {fault}" for fault in too_large), *warnings))
    scenario = state.scenario
    lined_up(replace(scenario, points=None, squads=None, victory=PLAIN_VICTORY), "west", army)
    barred: dict[str, None] = {}
    for side in SIDES:
        try:  # the number of squads is the only limit that a player picks a scenario by
            lined_up(replace(scenario, squads=None), side, army)
        except BadSetup as refusal:
            barred[f"The army: {refusal}"] = None
    return Imported(army, (*barred, *warnings))


def import_scenario(data: bytes) -> Scenario:
    """Read and fully checked. The refusal lists every fault, one a line."""
    faults = Faults()
    draft = draft_scenario(data, faults)
    check_playable(draft, faults)
    faults.refuse_if_any()
    return draft.scenario
