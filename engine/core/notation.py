"""Reads the notation, which is the same in Discord and in the terminal."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, get_args

from engine.core import orders as o
from engine.core.orders import DOUBLE, SINGLE
from engine.core.refusals import Unreadable, did_you_mean
from engine.core.standing import CHOICES
from engine.core.words import Words

LONGEST_TEXT = 4000
LONGEST_STORY = 300

FORMATIONS: tuple[o.Formation, ...] = get_args(o.Formation)
MISHAPS: tuple[o.Mishap, ...] = get_args(o.Mishap)
RULINGS: tuple[o.Ruling, ...] = get_args(o.Ruling)

# Only these two orders take a story, so anywhere else a quotation mark can mean inches.
# A story ends at the first mark of its own kind that ends an order, or else with its line.
SPACE = r"[^\S\r\n]"
LINE_ENDS = r"(?=[\r\n]|\Z)"
ORDER_ENDS = rf"(?:{SPACE}|\.)*(?=[;\r\n]|\Z)"
STORY = re.compile(
    rf"""(?P<order>{SPACE}*/?(?:suggest|dispute){SPACE}+\w+) (?:{SPACE}|[,:.!–—-])*
         (?: {DOUBLE} (?P<double>.*?) (?:{DOUBLE}{ORDER_ENDS}|{LINE_ENDS})
           | {SINGLE} (?P<single>.*?) (?:{SINGLE}{ORDER_ENDS}|{LINE_ENDS})
           | (?P<bare>[^;\r\n]*) )""",
    re.IGNORECASE | re.VERBOSE,
)
MORE_STORY = re.compile(rf".*?(?P<mark>{DOUBLE}){ORDER_ENDS}")
ESCAPED = re.compile(rf"({DOUBLE}[ .]*\\*)\\;")
PLAIN = re.compile(r"[^;\r\n]*")


class Verb(NamedTuple):
    example: str
    read: Callable[[Words, str], o.Order]


def _travel(order: type[o.Move | o.Run | o.Advance]) -> Verb:
    return Verb(
        f"{order.verb} 3 F5, {order.verb} 3 east 4 or {order.verb} 3 toward 12",
        lambda w, _: order(w.units(), w.destination(), w.maybe(FORMATIONS)),
    )


def _deploy(words: Words, _: str) -> o.Order:
    if words.maybe(["auto"]):
        return o.DeployAuto()
    if (unit := words.maybe_unit()) is None:
        words.fail("a unit's number or “auto”", ["auto"])
    return o.Deploy(unit, words.spot(), words.maybe(FORMATIONS))


def _standing(words: Words, _: str) -> o.Order:
    key = words.one_of(CHOICES)
    value = words.one_of(CHOICES[key])
    return o.SetStanding(key, value, words.maybe_unit() if key == "defence" else None)


VERBS: dict[str, Verb] = {
    "deploy": Verb("deploy auto or deploy 3 B2", _deploy),
    "move": _travel(o.Move),
    "run": _travel(o.Run),
    "advance": _travel(o.Advance),
    "attack": Verb("attack 3 12", lambda w, _: o.Attack(w.unit(), w.target())),
    "charge": Verb("charge 3 12", lambda w, _: o.Charge(w.unit(), w.target())),
    "shunt": Verb(
        "shunt 3 12 or shunt 3 12 west 3",
        lambda w, _: o.Shunt(w.unit(), w.target(), w.aim() if w.next else None),
    ),
    "runover": Verb("runover 5 12", lambda w, _: o.RunOver(w.unit(), w.target())),
    "join": Verb("join 1 3", lambda w, _: o.Join(w.unit(), w.unit())),
    "leave": Verb("leave 1", lambda w, _: o.Leave(w.unit())),
    "embark": Verb("embark 3 5", lambda w, _: o.Embark(w.unit(), w.unit())),
    "disembark": Verb(
        "disembark 3 F5", lambda w, _: o.Disembark(w.unit(), w.destination() if w.next else None)
    ),
    "end": Verb("end", lambda *_: o.End()),
    "parry": Verb("parry", lambda *_: o.Defend("parry")),
    "counter": Verb("counter", lambda *_: o.Defend("counter")),
    "suggest": Verb(
        'suggest stumble "treads on a loose brick"',
        lambda w, story: o.Suggest(w.one_of(MISHAPS), story),
    ),
    "accept": Verb("accept", lambda *_: o.Accept()),
    "dispute": Verb(
        'dispute nothing "it was a feint"', lambda w, story: o.Dispute(w.one_of(MISHAPS), story)
    ),
    "rule": Verb("rule roll", lambda w, _: o.Rule(w.one_of(RULINGS))),
    "fling": Verb("fling lava or fling west 3", lambda w, _: o.Fling(w.aim())),
    "regroup": Verb("regroup", lambda *_: o.Split("regroup")),
    "fight": Verb("fight", lambda *_: o.Split("fight")),
    "resign": Verb("resign", lambda *_: o.Resign()),
    "draw": Verb("draw", lambda *_: o.Draw()),
    "standing": Verb("standing defence best", _standing),
}


def parse(text: str) -> list[o.Order]:
    """The orders in a text, joined by `;` or on lines of their own. All are read, or none."""
    if len(text) > LONGEST_TEXT:
        raise Unreadable(f"Orders take at most {LONGEST_TEXT:,} characters, not {len(text):,}.")
    orders = [order for part, story in _parts(text) for order in _read(Words(part), story)]
    if not orders:
        raise Unreadable("There is no order there. For example: move 1 F5; attack 2 12; end")
    if orders[-1] == o.Queue():
        raise Unreadable("Say what to queue. For example: queue attack 2 12; end, or queue clear")
    return orders


def tidy_story(story: str) -> str:
    """A story is one line of printable text."""
    line = " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in story).split())
    if len(line) > LONGEST_STORY:
        raise Unreadable(f"A story takes at most {LONGEST_STORY} characters, not {len(line):,}.")
    return line


def _parts(text: str) -> Iterator[tuple[str, str]]:
    position = 0
    while position < len(text):
        if told := STORY.match(text, position):
            story, end = _story(text, told)
            yield told["order"], tidy_story(ESCAPED.sub(r"\1;", story))
            position = end + 1
        elif plain := PLAIN.match(text, position):
            yield plain[0], ""
            position = plain.end() + 1


def _story(text: str, told: re.Match[str]) -> tuple[str, int]:
    """A story, and where its order ends.

    In `"the "flag"; it falls"` the mark after `flag` closes an inner quotation and no order
    follows it, so the story goes on.
    """
    story, end = told["double"] or told["single"] or told["bare"] or "", told.end()
    while told["double"] and len(re.findall(DOUBLE, story)) % 2 and not _begins_order(text[end:]):
        if not (more := MORE_STORY.match(text, end)):
            break
        story, end = text[told.start("double") : more.start("mark")], more.end()
    return story, end


def _begins_order(text: str) -> bool:
    words = Words(re.split(r"[;\r\n]", text.lstrip("; "))[0])
    return not words.next or bool(words.maybe([*VERBS, "queue"]))


def _read(words: Words, story: str) -> Iterator[o.Order]:
    if words.maybe(["queue"]):
        words.example = "queue clear"
        if words.maybe(["clear"]):
            words.finish()
            yield o.ClearQueue()
            return
        yield o.Queue()
    if not words.next:
        return
    if not (verb := words.maybe(VERBS)):
        hint = did_you_mean(words.next, [*VERBS, "shoot", "queue"])
        hint = hint or " Orders start with a word such as move, attack, charge or end."
        raise Unreadable(f"“{words.next[:30]}” is not an order.{hint}")
    words.example = VERBS[verb].example
    order = VERBS[verb].read(words, story)
    if words.next in VERBS or words.next in ("and", "then"):
        raise Unreadable(f"Put “;” between orders. For example: {order}; end")
    words.finish(FORMATIONS if isinstance(order, o.Travel | o.Deploy) else ())
    yield order
