"""Makes the post that hands over a turn, which alone should be enough to play from."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.core.onlooker import scene_of
from engine.core.recap import from_the_turn_of, losses_in_words, recap
from engine.core.scene import Event, Scene
from engine.core.sides import other, player
from engine.core.state import State
from engine.formats import saving
from engine.store import journal
from engine.store.posts import Prompt
from engine.store.tables import GameRow
from engine.store.transaction import Transaction


class Handover(NamedTuple):
    events: list[Event]  # to be posted, with the whole table as their last picture
    losses: str = ""
    replay: tuple[int, int] | None = None

    def added_to(self, prompt: Prompt) -> Prompt:
        """The picture takes the place of a list of what happened."""
        return replace(prompt, losses=self.losses, replay=self.replay)


def hand_over(
    tx: Transaction, game: GameRow, state: State, events: Sequence[Event]
) -> Handover | None:
    """None if no turn began with these events."""
    begun = [n for n, event in enumerate(events) if event.scene.kind == "turn"]
    if not begun or state.result:
        return None
    told = list(events)
    # Units may flee or regroup as their turn begins. The whole table comes after those pictures.
    last_picture = max(n for n, event in enumerate(told) if event.pictured)
    turn = told.pop(begun[-1])
    began = journal.turn_numbers(tx, game.id)
    entries = (_first_missed(game, state, began), state.number)
    # Deployment may have any number of entries, and has nothing to sum up.
    deployed = next((at for key, at in began.items() if not key.startswith("0 ")), 0)
    scenes = _missed(tx, game, state, max(entries[0], deployed), deployed)
    now = scene_of(state, "turn", turn.scene.headline, turn.scene.outcome)
    scene = recap(scenes or [now], now)
    told_of = {each.id for each in now.groups} | {loss.unit for loss in scene.losses or ()}
    scene = replace(scene, destroyed=tuple(unit for unit in state.units if unit not in told_of))
    told.insert(last_picture, replace(turn, scene=scene))
    if not scenes:
        return Handover(told)
    losses = losses_in_words(scene.losses or ()) or "no models were lost."
    return Handover(told, f"Since {player(state.side)} last played: {losses}", entries)


def _missed(tx: Transaction, game: GameRow, state: State, first: int, least: int) -> list[Scene]:
    """The position as the player left it, and each Scene after that. None in a game's first turn.

    One who gave a whole turn and went away has yet to hear how its attacks turned out.
    """
    seat = game.seat(state.side)
    left_at = first if seat.computer else min(seat.heard, first)
    saved = journal.saved_events(tx, game.id, max(min(left_at + 1, first), least), state.number)
    since = [event for each in saved for event in saving.load_events(each)]
    enemys_turn = from_the_turn_of(other(state.side), since)
    if enemys_turn and left_at < first and (seen := journal.scene_at(tx, game, left_at)):
        return [seen, *(event.scene for event in since)]
    return [event.scene for event in enemys_turn]


def _first_missed(game: GameRow, state: State, began: dict[str, int]) -> int:
    """The entry that ended the last turn in which this player acted, or else their last turn."""
    turns, acted_in = list(began), game.seat(state.side).acted_in
    after = turns.index(acted_in) + 1 if acted_in in turns[:-2] else max(len(turns) - 2, 0)
    return began[turns[after]]
