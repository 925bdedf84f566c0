"""The club's members play a game to its end, with the computer choosing their orders."""

from collections.abc import Callable

import simcord

from bot.demo.club import Club
from bot.messages.ballots import VOTES
from engine import referee
from engine.computer import choose
from engine.core import orders as o
from engine.core.refusals import BadSetup
from engine.core.state import State
from engine.service.preferences import AFTER_THE_FIRST_VOTE
from engine.skirmish.clash import Dispute, Suggest
from engine.store.games import Game

STORIES = {
    "disarm": "a sword sails off into the scenery",
    "casualty": "a mighty swing finds a friend",
    "disaster": "they go down like skittles",
    "nothing": "it was a feint, and a good one",
}


async def open_game(club: Club, scenario: str) -> simcord.ChannelHandle:
    await club.env.settle()
    await club.host.slash(club.channel, "setup", moderator_role=club.moderators)
    asked = await club.mara.slash(club.channel, "game new", scenario=scenario, opponent=club.tomas)
    if not (posted := club.channel.history()):
        raise BadSetup(asked.response.content.removeprefix("⚠️ ") if asked.response else scenario)
    await club.tomas.click(posted[-1], label="Accept")
    return await club.thread()


async def play_out(club: Club, thread: simcord.ChannelHandle, seen: Callable[[Game], None]) -> Game:
    """Play the game to its end. The first suggestion is disputed, so that there is a vote."""
    players = {"west": club.mara, "east": club.tomas}
    disputed = False
    for player in players.values():
        await player.slash(thread, "standing", accept="ask")
    while (game := await club.game()).waiting_for:
        seen(game)
        if game.waiting_for == "moderators":
            await club.ines.react(thread.history()[-1], VOTES["defender"])
            await club.wait(AFTER_THE_FIRST_VOTE)
            continue
        order = _order(game.state, may_dispute=not disputed)
        disputed |= isinstance(order, Dispute)
        answer = await players[game.waiting_for].slash(thread, "orders", text=str(order))
        if (await club.game()).state.number == game.state.number:
            raise RuntimeError(
                f"“{order}” was refused: {answer.response and answer.response.content}"
            )
    return game


def _order(state: State, *, may_dispute: bool) -> o.Order:
    order = choose(state, "veteran")
    plea = Dispute("nothing")
    if may_dispute and any(option.order == plea for option in referee.options(state)):
        order = plea
    if isinstance(order, Suggest | Dispute):
        return type(order)(order.result, STORIES.get(order.result, ""))
    return order
