"""The answers that each decision of an attack can have, and those that standing orders give."""

from collections.abc import Iterator

from engine.core.odds import mean
from engine.core.options import Option
from engine.core.orders import Accept, Defend, Dispute, Order, Rule, Suggest
from engine.core.sides import other, player
from engine.core.standing import Standing
from engine.core.state import State
from engine.skirmish import mishaps
from engine.skirmish.clash import clash_of
from engine.skirmish.mishaps import MISHAPS
from engine.skirmish.odds import matchup, prospects


def answers(state: State) -> Iterator[Option]:
    assert state.pending
    clash = clash_of(state)
    if state.pending.decision == "defence":
        ahead = prospects(matchup(state, clash))
        parried, countered, kills = map(mean, ahead)
        best = ahead.best_defence
        yield Option(Defend("parry"), "Parry", f"expect to lose {parried:.1f}", best == "parry")
        outlook = f"expect to lose {countered:.1f} and kill {kills:.1f}"
        yield Option(Defend("counter"), "Counter-attack", outlook, best == "counter")
        return
    usual = mishaps.usual(clash)
    if not clash.suggestion:
        for result in mishaps.on_offer(clash):
            yield Option(Suggest(result), result.title(), MISHAPS[result].effect, result == usual)
    elif not clash.dispute:
        yield Option(Accept(), "Accept", MISHAPS[clash.suggestion.result].effect, usual=True)
        for result in mishaps.on_offer(clash):
            if result != clash.suggestion.result:
                label = result.title() + (" (usual)" if result == usual else "")
                yield Option(Dispute(result), label, MISHAPS[result].effect)
    else:
        for ruling, side, plea in (
            (Rule("defender"), other(state.side), clash.suggestion),
            (Rule("attacker"), state.side, clash.dispute),
        ):
            label = f"{player(side)}: {plea.result}"
            effect = MISHAPS[plea.result].effect
            yield Option(ruling, label, effect, plea.result == usual, plea.story)
        yield Option(Rule("roll"), "Roll for it", "WhatISayGoes: the higher die decides")


def standing_answer(state: State, standing: Standing) -> Order | None:
    assert state.pending
    clash = clash_of(state)
    match state.pending.decision:
        case "defence":
            match standing.defence_of.get(clash.defender, standing.defence):
                case "parry":
                    return Defend("parry")
                case "counter":
                    return Defend("counter")
                case "best":
                    return Defend(prospects(matchup(state, clash)).best_defence)
        case "suggestion" if standing.suggest == "usual":
            return Suggest(mishaps.usual(clash))
        case "response" if clash.suggestion:
            result, usual = clash.suggestion.result, mishaps.usual(clash)
            fair = result == usual or MISHAPS[result].ones < MISHAPS[usual].ones
            if standing.accept == "all" or (standing.accept == "usual" and fair):
                return Accept()
    return None
