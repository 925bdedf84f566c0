"""Reads the notation, which is the same in Discord and in the terminal."""

import re
from collections.abc import Iterator

from engine.core import orders as o
from engine.core.declarations import by_name
from engine.core.effects import EFFECT_VERBS, RULING_VERBS
from engine.core.orders import DOUBLE, FORMATIONS, SINGLE
from engine.core.refusals import Unreadable, did_you_mean
from engine.core.words import Verb, Words, tidy_story, travel_verb
from engine.rulesets import ORDER_RULES, STANDING_ORDERS

LONGEST_TEXT = 4000


STORY_VERBS = [
    verb.word
    for rule in ORDER_RULES
    for verb in rule.verbs
    if issubclass(rule.kind, o.Answer) and rule.kind.story_title
]
RUNNING_ON = ("propose", "correct", "rule", "roll")  # their stories need quotation marks
AIMED_VERBS = {rule.kind.verb for rule in ORDER_RULES if issubclass(rule.kind, o.Assault)}

# Only a few orders take a story, so anywhere else a quotation mark can mean inches.
# A story ends at the first mark of its own kind that ends an order, or else with its line.
SPACE = r"[^\S\r\n]"
LINE_ENDS = r"(?=[\r\n]|\Z)"
ORDER_ENDS = rf"(?:{SPACE}|\.)*(?=[;\r\n]|\Z)"
# Effects and dice run on to a mark that opens a story, which one straight after a number may not.
OPENING = rf"(?:(?<![0-9])(?:{DOUBLE}|{SINGLE})|(?:{DOUBLE}|{SINGLE})(?=[^\W0-9]))"
RUNS_ON = rf"[^;\r\n]*?(?=(?:[:–—-][ ]?)?{OPENING}|[;\r\n]|\Z)"
# “disarm” is also a named result, whose story needs no quotation marks and may begin with a number.
EFFECTS_BEGIN = (
    rf"(?:{'|'.join(verb for verb in EFFECT_VERBS if verb != 'disarm')})\b"
    rf"|disarm(?=(?:{SPACE}|unit|squad|\#)+[0-9.]+(?:{SPACE}|,)*(?:and\b|{DOUBLE}|{SINGLE}|;|$))"
)
STORY = re.compile(
    rf"""(?P<order>{SPACE}*/?
           (?: (?:{"|".join(STORY_VERBS)}){SPACE}+ (?:(?:{EFFECTS_BEGIN}){RUNS_ON}|\w+)
             | (?:queue{SPACE}+)? (?:{"|".join(RUNNING_ON)})\b {RUNS_ON} ))
         (?:{SPACE}|[,:.!–—-])*
         (?: {DOUBLE} (?P<double>.*?) (?:{DOUBLE}{ORDER_ENDS}|{LINE_ENDS})
           | {SINGLE} (?P<single>.*?) (?:{SINGLE}{ORDER_ENDS}|{LINE_ENDS})
           | (?P<bare>[^;\r\n]*) )""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
MORE_STORY = re.compile(rf".*?(?P<mark>{DOUBLE}){ORDER_ENDS}")
ESCAPED = re.compile(rf"({DOUBLE}[ .]*\\*)\\;")
PLAIN = re.compile(r"[^;\r\n]*")


def _deploy(words: Words) -> o.Order:
    if words.maybe(["auto"]):
        return o.DeployAuto()
    if (unit := words.maybe_unit()) is None:
        words.fail("a unit's number or “auto”", ["auto"])
    return o.Deploy(unit, words.spot(), words.maybe(FORMATIONS))


def _standing(words: Words) -> o.Order:
    standing = STANDING_ORDERS[words.one_of(STANDING_ORDERS)]
    value = words.one_of(standing.choices)
    return o.SetStanding(standing.key, value, words.maybe_unit() if standing.unit_of else None)


COMMON_VERBS = (
    Verb("deploy auto or deploy 3 B2", _deploy),
    travel_verb(o.Move),
    Verb("attack 3 12", lambda words: o.Attack(words.unit(), words.target(), words.weapon)),
    Verb("charge 3 12", lambda words: o.Charge(words.unit(), words.target())),
    Verb("end", lambda _: o.End()),
    Verb("resign", lambda _: o.Resign()),
    Verb("draw", lambda _: o.Draw()),
    Verb("standing defence best", _standing),
    *RULING_VERBS,
)
# Every game reads the verbs of all, so that its rules can say why one does not belong.
VERBS = by_name(
    (verb.word, verb)
    for verb in (*COMMON_VERBS, *(verb for rule in ORDER_RULES for verb in rule.verbs))
)


def parse(text: str) -> list[o.Order]:
    """The orders in a text, joined by `;` or on lines of their own. All are read, or none."""
    if len(text) > LONGEST_TEXT:
        raise Unreadable(f"Orders take at most {LONGEST_TEXT:,} characters, not {len(text):,}.")
    parts = (Words(part, story, AIMED_VERBS) for part, story in _parts(text))
    orders = [order for words in parts for order in _read(words)]
    if not orders:
        raise Unreadable("There is no order there. For example: move 1 F5; attack 2 12; end")
    if orders[-1] == o.Queue():
        raise Unreadable("Say what to queue. For example: queue attack 2 12; end, or queue clear")
    return orders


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


def _read(words: Words) -> Iterator[o.Order]:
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
        if words.next in EFFECT_VERBS:
            hint = (
                " It is an effect, which follows “propose”, “suggest” or a moderator's “correct”."
            )
        hint = hint or " Orders start with a word such as move, attack, charge or end."
        raise Unreadable(f"“{words.next[:30]}” is not an order.{hint}")
    words.example = VERBS[verb].example
    order = VERBS[verb].read(words)
    if words.next in VERBS or words.next in ("and", "then"):
        raise Unreadable(f"Put “;” between orders. For example: {order}; end")
    words.finish(FORMATIONS if isinstance(order, o.Travel | o.Deploy) else ())
    yield order
