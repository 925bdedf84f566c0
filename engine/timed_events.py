"""What a scenario's timed events do when their turn has ended."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from engine.core.play import Play
from engine.core.scenario import Scenario, TimedEvent
from engine.core.scene import Aim, Burst


class EventEffect(NamedTuple):
    happen: Callable[[Play], None]
    # For a scenario's report, to be followed by when. Empty if it would do nothing there.
    foretold: Callable[[Scenario], str]
    removes_blockade: bool = False


def _strike_from_orbit(play: Play) -> None:
    if blockade := play.state.blockade:
        area = blockade.area
        play.update(blockade=None)
        radius = max(area.x1 - area.x0, area.y1 - area.y0) / 2
        play.tell(
            "orbital-strike",
            "A strike from orbit",
            "the blockade is gone",
            marks=[Burst(area.centre, radius, "orbital"), Aim(None, "blockade")],
            details=["Nothing else is hurt."],
        )


# What `does` may say in a scenario file. These names are stored.
EventName = Literal["orbital-strike"]
EFFECTS: dict[str, EventEffect] = {
    "orbital-strike": EventEffect(
        _strike_from_orbit,
        lambda scenario: "An orbital strike removes it" if scenario.blockade else "",
        removes_blockade=True,
    ),
}


def fire_events(play: Play) -> None:
    """Carry out the events that are due, now that `state.side` has ended its turn."""
    turn, side, scenario = play.state.turn, play.state.side, play.state.scenario
    for event in scenario.events:
        if (event.turn, scenario.side_before(event)) == (turn, side):
            EFFECTS[event.does].happen(play)


def blockade_removals(scenario: Scenario) -> list[TimedEvent]:
    return [event for event in scenario.events if EFFECTS[event.does].removes_blockade]


def events_in_words(scenario: Scenario) -> list[str]:
    """A sentence for each event that can do something in this scenario."""
    lines = []
    for event in scenario.events:
        if what := EFFECTS[event.does].foretold(scenario):
            whose = f"{event.side}'s turn" if event.side else "turn"
            lines.append(f"{what} when {whose} {event.turn} has ended.")
    return lines
