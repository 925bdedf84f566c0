"""Settles a Critical Miss: its results, the suggestion, the answer, a dispute and WhatISayGoes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, TypeVar, get_args

from msgspec.structs import replace

from engine.core.declarations import Decision, OrderRule
from engine.core.effects import EFFECT_VERBS, Effect, read_effects
from engine.core.options import Option
from engine.core.orders import Answer, SetStanding
from engine.core.play import Play
from engine.core.prose import count, listed
from engine.core.refusals import Illegal
from engine.core.scene import Aim, Die, Fallen, Roll
from engine.core.sides import Side, other, player
from engine.core.standing import Presumed, StandingOrder
from engine.core.state import State
from engine.core.words import Verb, Words, tidy_story
from engine.skirmish import damage
from engine.skirmish.clash import (
    AddResult,
    Clash,
    Dispute,
    Mishap,
    Plea,
    Suggest,
    blows,
    clash_of,
)
from engine.skirmish.effects import MISHAPS, MishapEffects, fumbles
from engine.skirmish.ledger import ledger, update_ledger

DISPUTES_TO_LOSE = 2

Ruling = Literal["defender", "attacker", "roll", "own"]
Pleaded = TypeVar("Pleaded", bound=Plea)


class Accept(Answer, frozen=True, tag="Accept"):
    verb = "accept"

    def as_standing(self) -> list[SetStanding]:
        return [SetStanding("accept", "usual")]


class Rule(Answer, frozen=True, tag="Rule"):
    """`own` is the result that a moderator has added, unless it comes with effects itself."""

    verb = "rule"
    irrevocable = True
    ruling: Ruling
    effects: tuple[Effect, ...] = ()
    story: str = ""

    def __str__(self) -> str:
        own = str(AddResult.built(self.effects, self.story)).removeprefix(AddResult.verb)
        return f"rule{own}" if self.effects else f"rule {self.ruling}"


def on_offer(clash: Clash) -> list[Mishap]:
    return [mishap for mishap, row in MISHAPS.items() if row.ones <= len(clash.fumblers)]


def usual_mishap(clash: Clash) -> Mishap:
    ones = len(clash.fumblers)
    return "disarm" if ones == 1 else "casualty" if ones == 2 else "disaster"


def _pleas(state: State) -> dict[Ruling, Plea]:
    """The results that have been put forward so far, by the ruling that would uphold each."""
    clash = clash_of(state)
    pleas: dict[Ruling, Plea | None] = {
        "defender": clash.suggestion,
        "attacker": clash.dispute,
        "own": clash.addition,
    }
    return {ruling: plea for ruling, plea in pleas.items() if plea}


def _stories(state: State) -> dict[str, str]:
    return {ruling: plea.story for ruling, plea in _pleas(state).items()}


def _checked(state: State, plea: Pleaded) -> Pleaded:
    """Raise Illegal if the ones do not pay for a result, or it has been put forward already."""
    clash = clash_of(state)
    if plea.effects:
        MishapEffects.check_all(state, plea.effects)
    elif plea.result not in on_offer(clash):
        raise Illegal(
            f"“{plea.result}” takes {MISHAPS[plea.result].ones} ones, and this attack rolled "
            f"{count(len(clash.fumblers), 'one')}. Choose {listed(on_offer(clash), 'or')}."
        )
    earlier = [(each.result, Counter(each.effects)) for each in _pleas(state).values()]
    if (plea.result, Counter(plea.effects)) in earlier:
        if clash.dispute:
            raise Illegal(f"“{plea.name}” is on the ballot already. Choose it, or make up another.")
        raise Illegal(f"“{plea.name}” is what was suggested. Accept it, or name another result.")
    return replace(plea, story=tidy_story(plea.story))


def _tried(state: State, plea: Plea) -> MishapEffects:
    trial = MishapEffects.on_trial(state)
    trial.inflict(plea.result, plea.effects)
    return trial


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
        marks=[*blows(state, clash), *fumbles(state, clash)],
        details=[damage.defence_in_words(state, clash)],
    )


def suggest(play: Play, order: Suggest) -> None:
    state, attacker = play.state, play.state.side
    order = _checked(state, order)
    clash = replace(clash_of(state), suggestion=order)
    what = "that mishap" if order.effects else f"“{order.name}”"
    RESPONSE.ask(play, attacker, f"{player(attacker)}: accept {what}, or dispute it?", clash)
    does = "makes up a mishap" if order.effects else f"suggests {order.name}"
    _put_forward(play, order, f"{player(other(attacker))} {does}")
    if order.result == "nothing":
        _settle(play, order)
    elif ledger(state).disputes_lost.count(attacker) >= DISPUTES_TO_LOSE:
        _settle(play, order, f"{player(attacker)} has lost two disputes, and so accepts.")


def _put_forward(play: Play, plea: Plea, headline: str) -> None:
    """Everybody knows the named results. One that is built needs its picture."""
    trial = _tried(play.state, plea)
    previews = [trial.preview(headline)] if plea.effects else []
    play.tell(
        "suggestion",
        headline,
        trial.meaning,
        story=plea.story,
        previews=previews,
        pictured=bool(previews),
    )


def accept(play: Play, _: Accept) -> None:
    suggestion = clash_of(play.state).suggestion
    assert suggestion
    _settle(play, suggestion, f"{player(play.state.side)} accepts.")


def dispute(play: Play, order: Dispute) -> None:
    state = play.state
    order = _checked(state, order)
    clash = replace(clash_of(state), dispute=order)
    assert clash.suggestion
    ones = count(len(clash.fumblers), "one")
    question = f"{state.units[clash.attacker].title} rolled {ones}. Which result fits better?"
    RULING.ask(play, "moderators", question, clash)
    pleas = {other(state.side): clash.suggestion, state.side: order}
    previews = [
        _tried(play.state, plea).preview(f"{player(side)}'s result") for side, plea in pleas.items()
    ]
    contrast = f"{order.name}, not {clash.suggestion.name}"
    if order.effects or clash.suggestion.effects:
        contrast = previews[1].outcome if order.effects else f"{order.name} instead"
    play.tell(
        "dispute",
        f"{player(state.side)} disputes it",
        contrast,
        rolls=[damage.use_roll(state, clash).again()],
        marks=[Aim(clash.attacker, clash.defender), *fumbles(state, clash)],
        story=order.story,
        previews=previews,
    )


def add_result(play: Play, order: AddResult) -> None:
    state = play.state
    assert state.pending
    if clash_of(state).addition:
        raise Illegal("The moderators have a result of their own already.")
    order = _checked(state, order)
    RULING.ask(play, "moderators", state.pending.question, replace(clash_of(state), addition=order))
    _put_forward(play, order, "A moderator adds a result to the ballot")


def rule(play: Play, order: Rule) -> None:
    clash, attacker = clash_of(play.state), play.state.side
    if order.ruling == "own":
        built = AddResult.built(order.effects, order.story)
        if not (own := _checked(play.state, built) if order.effects else clash.addition):
            raise Illegal(f"Say what your result is. For example: rule stop {clash.attacker}")
        _settle(play, own, "The moderators choose a result of their own.", story=order.story)
        return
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
    assert upheld
    _settle(play, upheld, reason, rolls)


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
    play: Play, plea: Plea, reason: str = "", rolls: Sequence[Roll] = (), story: str = ""
) -> None:
    clash, effects = clash_of(play.state), MishapEffects(play)
    squad = play.state.units[clash.attacker].title
    play.update(pending=None)
    effects.inflict(plea.result, plea.effects)
    if reason:
        play.tell(
            "mishap",
            f"The mishap of {squad}" if plea.effects else f"{squad}: {plea.name}",
            effects.meaning,
            rolls=rolls,
            marks=dict.fromkeys(effects.marks),
            details=[reason, *dict.fromkeys(effects.details)],
            story=story,
            pictured=bool(plea.effects or rolls) or Fallen in map(type, effects.marks),
        )
    damage.resolve(play, clash, plea.result)


def _suggestions(state: State) -> Iterator[Option]:
    clash = clash_of(state)
    for result in on_offer(clash):
        usual = result == usual_mishap(clash)
        yield Option(Suggest(result), result.title(), MISHAPS[result].effect, usual)


def _responses(state: State) -> Iterator[Option]:
    clash = clash_of(state)
    assert clash.suggestion
    yield Option(Accept(), "Accept", _tried(state, clash.suggestion).meaning, usual=True)
    for result in on_offer(clash):
        if result != clash.suggestion.result:
            label = result.title() + (" (usual)" if result == usual_mishap(clash) else "")
            yield Option(Dispute(result), label, MISHAPS[result].effect)


def _rulings(state: State) -> Iterator[Option]:
    players = {"defender": player(other(state.side)), "attacker": player(state.side)}
    for ruling, plea in _pleas(state).items():
        whose = players.get(ruling, "A moderator")
        label = f"{whose}'s result" if plea.effects else f"{whose}: {plea.name}"
        usual = plea.result == usual_mishap(clash_of(state))
        yield Option(Rule(ruling), label, _tried(state, plea).meaning, usual, plea.story)
    yield Option(Rule("roll"), "Roll for it", "WhatISayGoes: the higher die decides")


def _standing_response(state: State, value: str) -> Accept | None:
    clash = clash_of(state)
    assert clash.suggestion
    result, usual = clash.suggestion.result, usual_mishap(clash)
    fair = result == usual or (result in MISHAPS and MISHAPS[result].ones < MISHAPS[usual].ones)
    return Accept() if fair or value == "all" else None


def _read_plea(kind: type[Plea], words: Words) -> Plea:
    """`disarm` with no unit is the named result."""
    if words.next in EFFECT_VERBS and (words.next != "disarm" or len(words) > 1):
        return kind.built(read_effects(words), words.story)
    named = words.maybe(MISHAPS) or words.fail(
        f"{listed(MISHAPS, 'or')}, or effects", [*MISHAPS, *MishapEffects.verbs]
    )
    return kind(named, words.story)


def _read_rule(words: Words) -> Rule:
    if words.next in EFFECT_VERBS:
        return Rule("own", read_effects(words), words.story)
    return Rule(
        words.maybe(get_args(Ruling))
        or words.fail("defender, attacker, roll or effects", get_args(Ruling))
    )


SUGGEST = Verb('suggest stumble "treads on a loose brick"', partial(_read_plea, Suggest))
DISPUTE = Verb('dispute nothing "it was a feint"', partial(_read_plea, Dispute))
RULE = Verb("rule roll", _read_rule)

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
    put_forward=_stories,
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
    answers=(OrderRule(Rule, rule, [RULE]), OrderRule(AddResult, add_result)),
    options=_rulings,
    put_forward=_stories,
    default=Rule("roll"),
)
