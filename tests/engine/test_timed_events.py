"""A timed event does what it names, and nothing else."""

from engine.core.scenario import TimedEvent
from engine.timed_events import EFFECTS, EventEffect, blockade_removals, events_in_words
from tests.engine.battle.forces import battle, unit
from tests.engine.content.samples import faults
from tests.engine.playing import play


def test_another_event_is_no_orbital_strike(monkeypatch):
    dusk = EventEffect(lambda play: play.tell("notice", "Dusk falls"), lambda _: "Dusk falls")
    monkeypatch.setitem(EFFECTS, "dusk", dusk)
    events = (TimedEvent(turn=1, side="west", does="dusk"),)
    game = play(battle(unit(1, (20, 18)), events=events), "end")
    assert "Dusk falls" in [event.scene.headline for event in game.events]
    assert game.state.blockade
    assert not blockade_removals(game.state.scenario)
    assert events_in_words(game.state.scenario) == ["Dusk falls when west's turn 1 has ended."]


def test_a_file_names_only_events_that_exist():
    assert faults("[house]", '[[event]]\nturn = 2\ndoes = "dusk"\n[house]') == [
        "event 1, does: This is orbital-strike, not “dusk”."
    ]
