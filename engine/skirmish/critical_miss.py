"""Settles a Critical Miss: its results, the suggestion, the answer, a dispute and WhatISayGoes."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from msgspec.structs import replace

from engine.core.declarations import Decision, OrderRule
from engine.core.options import Option
from engine.core.orders import Answer, SetStanding
from engine.core.play import Play
from engine.core.prose import count, listed
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Die, Fallen, Fumble, Mark, Roll
from engine.core.sides import Side, other, player
from engine.core.standing import Presumed, StandingOrder
from engine.core.state import State
from engine.core.words import Verb, tidy_story
from engine.skirmish import damage
from engine.skirmish.clash import Clash, Dispute, Mishap, Suggest, blows, clash_of, minifigs
from engine.skirmish.ledger import ledger, update_ledger
from engine.skirmish.squads import remove, set_status


class MishapRow(NamedTuple):
    ones: int  # the fewest that put it on offer
    effect: str


MISHAPS: dict[Mishap, MishapRow] = {
    "nothing": MishapRow(1, "only the story"),
    "disarm": MishapRow(1, "those who rolled ones sit out the next attack or Counter-attack"),
    "stumble": MishapRow(1, "the squad cannot move in its next turn"),
    "casualty": MishapRow(2, "one minifig that rolled a one dies"),
    "spoil": MishapRow(2, "the highest successful use roll is thrown away"),
    "disaster": MishapRow(3, "all but one of the minifigs that rolled ones die"),
    "abort": MishapRow(3, "the attack does no damage"),
}


def on_offer(clash: Clash) -> list[Mishap]:
    return [mishap for mishap, row in MISHAPS.items() if row.ones <= len(clash.fumblers)]


def usual_mishap(clash: Clash) -> Mishap:
    ones = len(clash.fumblers)
    return "disarm" if ones == 1 else "casualty" if ones == 2 else "disaster"


def check_on_offer(clash: Clash, mishap: Mishap) -> None:
    if mishap not in on_offer(clash):
        raise Illegal(
            f"“{mishap}” takes {MISHAPS[mishap].ones} ones, and this attack rolled "
            f"{count(len(clash.fumblers), 'one')}. Choose {listed(on_offer(clash), 'or')}."
        )


def _inflict(play: Play, clash: Clash, mishap: Mishap) -> list[Fallen]:
    """What a result does to the squad. What `spoil` and `abort` do to the attack is in `damage`."""
    fumblers = minifigs(play.state.units[clash.attacker], clash.fumblers)
    match mishap:
        case "disarm":
            set_status(play, clash.attacker, disarmed=tuple(sorted(clash.fumblers)))
        case "stumble":
            set_status(play, clash.attacker, stumbled=True)
        case "casualty":
            return remove(play, fumblers[:1])
        case "disaster":
            return remove(play, fumblers[:-1])
    return []


DISPUTES_TO_LOSE = 2


Ruling = Literal["defender", "attacker", "roll"]


class Accept(Answer, frozen=True, tag="Accept"):
    verb = "accept"

    def as_standing(self) -> list[SetStanding]:
        return [SetStanding("accept", "usual")]


class Rule(Answer, frozen=True, tag="Rule"):
    verb = "rule"
    irrevocable = True
    ruling: Ruling


def ask_for_a_suggestion(play: Play, clash: Clash) -> None:
    state = play.state
    squad, enemy = state.units[clash.attacker], state.units[clash.defender]
    misses = count(len(clash.fumblers), "Critical Miss", "Critical Misses")
    question = f"{player(enemy.side)}: {squad.title} rolled {misses}. What does that cost it?"
    SUGGESTION.ask(play, enemy.side, question, clash)
    play.tell(
        "critical-miss",
        f"{squad.title} attacks {enemy.title}",
        misses,
        rolls=[damage.use_roll(state, clash)],
        marks=[*blows(state, clash), *_fumbles(state, clash)],
        details=[damage.defence_in_words(state, clash)],
    )


def suggest(play: Play, order: Suggest) -> None:
    state = play.state
    clash = replace(clash_of(state), suggestion=replace(order, story=tidy_story(order.story)))
    assert clash.suggestion
    check_on_offer(clash, order.result)
    attacker = state.side
    question = f"{player(attacker)}: accept “{order.result}”, or dispute it?"
    RESPONSE.ask(play, attacker, question, clash)
    play.tell(
        "suggestion",
        f"{player(other(attacker))} suggests {order.result}",
        MISHAPS[order.result].effect,
        story=clash.suggestion.story,
        pictured=False,
    )
    if order.result == "nothing":
        _settle(play, clash, order.result)
    elif ledger(state).disputes_lost.count(attacker) >= DISPUTES_TO_LOSE:
        reason = f"{player(attacker)} has lost two disputes, and so accepts."
        _settle(play, clash, order.result, reason)


def accept(play: Play, _: Accept) -> None:
    clash = clash_of(play.state)
    assert clash.suggestion
    _settle(play, clash, clash.suggestion.result, f"{player(play.state.side)} accepts.")


def dispute(play: Play, order: Dispute) -> None:
    state = play.state
    clash = replace(clash_of(state), dispute=replace(order, story=tidy_story(order.story)))
    assert clash.suggestion
    assert clash.dispute
    check_on_offer(clash, order.result)
    if order.result == clash.suggestion.result:
        raise Illegal(f"“{order.result}” is what was suggested. Accept it, or name another result.")
    squad = state.units[clash.attacker]
    ones = count(len(clash.fumblers), "one")
    question = f"{squad.title} rolled {ones}. Which result fits better?"
    RULING.ask(play, "moderators", question, clash)
    play.tell(
        "dispute",
        f"{player(state.side)} disputes it",
        f"{order.result}, not {clash.suggestion.result}",
        rolls=[damage.use_roll(state, clash).again()],
        marks=[Aim(clash.attacker, clash.defender), *_fumbles(state, clash)],
        story=clash.dispute.story,
    )


def rule(play: Play, order: Rule) -> None:
    clash, attacker = clash_of(play.state), play.state.side
    assert clash.suggestion
    assert clash.dispute
    rolls: list[Roll] = []
    if order.ruling == "roll":
        winner, rolls = what_i_say_goes(play)
        reason = f"{player(winner)} wins the WhatISayGoes roll."
    else:
        winner = attacker if order.ruling == "attacker" else other(attacker)
        reason = f"The moderators side with {player(winner)}."
    if winner != attacker:
        update_ledger(play, disputes_lost=(*ledger(play.state).disputes_lost, attacker))
    upheld = clash.dispute if winner == attacker else clash.suggestion
    _settle(play, clash, upheld.result, reason, rolls)


def what_i_say_goes(play: Play) -> tuple[Side, list[Roll]]:
    """Each player rolls a die, ties are rolled again, and the higher one's result stands."""
    attacker = play.state.side
    pairs = [play.dice(2)]
    while pairs[-1][0] == pairs[-1][1]:
        pairs.append(play.dice(2))

    def roll(side: Side, place: int) -> Roll:
        *ties, last = pairs
        won = last[place] == max(last)
        dice = (*(Die(tie[place]) for tie in ties), Die(last[place], "pass" if won else "miss"))
        return Roll(f"WhatISayGoes, {player(side)}", side, dice, outcome="wins" if won else "")

    winner = attacker if pairs[-1][0] > pairs[-1][1] else other(attacker)
    return winner, [roll(attacker, 0), roll(other(attacker), 1)]


def _settle(
    play: Play, clash: Clash, mishap: Mishap, reason: str = "", rolls: list[Roll] | None = None
) -> None:
    squad = play.state.units[clash.attacker]
    play.update(pending=None)
    fallen = _inflict(play, clash, mishap)
    if reason:
        play.tell(
            "mishap",
            f"{squad.title}: {mishap}",
            MISHAPS[mishap].effect,
            rolls=rolls or [],
            marks=[Aim(squad.id), *_fumbles(play.state, clash), *fallen],
            details=[reason],
            pictured=bool(fallen or rolls),
        )
    damage.resolve(play, clash, mishap)


def _fumbles(state: State, clash: Clash) -> list[Mark]:
    return [Fumble(minifig.at) for minifig in minifigs(state.units[clash.attacker], clash.fumblers)]


def _suggestions(state: State) -> Iterator[Option]:
    clash = clash_of(state)
    for result in on_offer(clash):
        usual = result == usual_mishap(clash)
        yield Option(Suggest(result), result.title(), MISHAPS[result].effect, usual)


def _responses(state: State) -> Iterator[Option]:
    clash = clash_of(state)
    assert clash.suggestion
    yield Option(Accept(), "Accept", MISHAPS[clash.suggestion.result].effect, usual=True)
    for result in on_offer(clash):
        if result != clash.suggestion.result:
            label = result.title() + (" (usual)" if result == usual_mishap(clash) else "")
            yield Option(Dispute(result), label, MISHAPS[result].effect)


def _rulings(state: State) -> Iterator[Option]:
    clash = clash_of(state)
    for ruling, side, plea in (
        (Rule("defender"), other(state.side), clash.suggestion),
        (Rule("attacker"), state.side, clash.dispute),
    ):
        assert plea
        label, usual = f"{player(side)}: {plea.result}", plea.result == usual_mishap(clash)
        yield Option(ruling, label, MISHAPS[plea.result].effect, usual, plea.story)
    yield Option(Rule("roll"), "Roll for it", "WhatISayGoes: the higher die decides")


def _standing_response(state: State, value: str) -> Accept | None:
    clash = clash_of(state)
    assert clash.suggestion
    result, usual = clash.suggestion.result, usual_mishap(clash)
    fair = result == usual or MISHAPS[result].ones < MISHAPS[usual].ones
    return Accept() if fair or value == "all" else None


SUGGEST = Verb(
    'suggest stumble "treads on a loose brick"',
    lambda words: Suggest(words.one_of(MISHAPS), words.story),
)
DISPUTE = Verb(
    'dispute nothing "it was a feint"', lambda words: Dispute(words.one_of(MISHAPS), words.story)
)
RULE = Verb("rule roll", lambda words: Rule(words.one_of(get_args(Ruling))))

SUGGESTION = Decision(
    name="suggestion",
    waiting="to suggest what a Critical Miss costs",
    status="{} suggests a mishap",
    answers=(OrderRule(Suggest, suggest, [SUGGEST]),),
    options=_suggestions,
    standing=StandingOrder(
        key="suggest",
        title="On an enemy's Critical Miss",
        about="What an enemy's Critical Miss costs",
        choices={"ask": "ask me", "usual": "suggest the usual"},
        answer=lambda state, _: Suggest(usual_mishap(clash_of(state))),
        quick="usual",
    ),
    hint="You suggest what their Critical Miss costs. They may dispute it.",
)
RESPONSE = Decision(
    name="response",
    waiting="to accept or dispute a suggestion",
    status="{}: accept or dispute?",
    answers=(
        OrderRule(Accept, accept, [Verb("accept", lambda _: Accept())]),
        OrderRule(Dispute, dispute, [DISPUTE]),
    ),
    options=_responses,
    standing=StandingOrder(
        key="accept",
        title="On a suggestion",
        about="Which suggestions you accept",
        choices={"ask": "ask me", "usual": "accept the usual or milder", "all": "accept any"},
        answer=_standing_response,
        quick="usual",
        out_of_time="all",
        presumed=Presumed(
            "usual",
            notice="when your squad rolls a Critical Miss, the usual result or a milder one is "
            "accepted for you",
            opt_out="Ask me about mishaps",
        ),
    ),
    hint="Moderators settle a dispute. Lose two, and you must accept from then on.",
)
RULING = Decision(
    name="ruling",
    waiting="to rule on a dispute",
    status="{} vote",
    answers=(OrderRule(Rule, rule, [RULE]),),
    options=_rulings,
    default=Rule("roll"),
)
