"""Compares what Discord shows, and what the players were told, with the database."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from sqlalchemy import func, select

from bot.messages.reports import event_lines
from bot.messages.text import plain
from engine.formats.records import verify
from engine.store.journal import record_of
from engine.store.tables import EntryRow, GameRow, PostRow
from tests.soak.league import audit_leagues

FOOTER = re.compile(r"-# Game (\d+)(?: · post (\d+))?$")
ROLL = re.compile(r"🎲 (?!\*\*)")  # a ballot's third choice is in bold
LEEWAY = 0.5  # seconds, since an outage is timed from outside the process


@dataclass
class Findings:
    lost: list[str] = field(default_factory=list)
    doubled: list[str] = field(default_factory=list)
    misordered: list[str] = field(default_factory=list)
    rerolled: list[str] = field(default_factory=list)
    checked: Counter = field(default_factory=Counter)

    @property
    def faults(self):
        return [*self.lost, *self.doubled, *self.misordered, *self.rerolled]

    def __str__(self):
        kinds = ("lost", "doubled", "misordered", "rerolled")
        return ", ".join(f"{len(getattr(self, kind))} {kind}" for kind in kinds)

    def expect_run(self, where, numbers, expected):
        """The posts of one game in one channel: each that is expected, once, and in order."""
        seen = Counter(numbers)
        self.lost += [f"{where}: post {n} is missing" for n in expected if n not in seen]
        self.doubled += [f"{where}: post {n} came again" for n in (seen - Counter(set(numbers)))]
        self.misordered += [f"{where}: post {b} follows {a}" for a, b in pairwise(seen) if b < a]


def audit(tx, standin, tables, followers=(), outages=()):
    """`followers` are channels that have followed all their server's turns from the start."""
    found = Findings()
    rows = tx.session.scalars(select(GameRow).order_by(GameRow.id)).all()
    records = {row.id: record_of(tx, row.id) for row in rows if row.state}
    posted = {channel: _by_game(standin, channel) for channel in standin.backend.messages}
    for row in rows:
        found.checked["games"] += 1
        if row.status != "over":
            found.lost.append(f"Game {row.id} did not come to its end")
            continue
        _check_thread(found, standin, row, records[row.id], posted[row.thread][row.id])
        began = tx.session.scalar(select(func.min(EntryRow.time)).filter_by(game=row.id))
        _check_time(found, row, began, outages)
        if (
            not (row.league or any(seat.computer for seat in row.seats))
            or posted[row.lobby][row.id]
        ):
            challenges = [number for number, _ in posted[row.lobby][row.id]]
            found.expect_run(f"Game {row.id}'s challenge", challenges, [0])
        for channel in followers:
            if standin.backend.channels[channel].guild_id == row.server:
                _check_follower(found, records[row.id], posted[channel][row.id])
    for table in tables:
        _check_challenges(found, table, [row for row in rows if not row.league])
        for given in table.given:
            _check_order(found, given, records[given.game])
    audit_leagues(found, tx, standin)
    for post in tx.session.scalars(select(PostRow)):
        found.lost.append(f"Game {post.game}: a post was never sent ({post.trouble})")
    return found


def _by_game(standin, channel):
    """For each game, the number and the whole text of each of its posts."""
    posts = defaultdict(list)
    for message in standin.posts(channel):
        if footer := FOOTER.search(message.content):
            files = [each["url"] for each in message.attachments if each["url"].endswith(".txt")]
            text = standin.backend.cdn.get(files[0]).decode() if files else message.content
            posts[int(footer[1])].append((int(footer[2] or 0), text))
    return posts


def _check_thread(found, standin, row, record, posts):
    where, names = f"Game {row.id}", (record.west, record.east)
    threads = [c for c in standin.backend.channels.values() if c.is_thread]
    if sum(bool(re.match(rf"Game {row.id}\b", thread.name)) for thread in threads) > 1:
        found.doubled.append(f"{where} has more than one thread")
    found.expect_run(where, [number for number, _ in posts], range(1, row.posts + 1))
    found.checked["posts"] += len(posts)
    if len(once := dict(posts)) < row.posts:
        return  # already counted, and its events would only be counted again
    shown = [line for _, text in sorted(once.items()) for line in text.split("\n")]
    events = [event for event in record.events() if event.scene.kind != "declare"]
    told = [line for event in events for line in event_lines(event, names)]
    # Each in order, but apart: a turn is handed over after what happens as it begins.
    for turns in (True, False):
        series, rest = [e for e in events if (e.scene.kind == "turn") == turns], iter(shown)
        lines = (line for event in series for line in event_lines(event, names))
        if missing := next((line for line in lines if line not in rest), None):
            found.lost.append(f"{where}: the thread does not tell “{missing}”")
    found.lost += [f"{where}: a turn was lost: {line}" for line in shown if "out of time" in line]
    verdict = verify(record)
    found.checked["dice"] += verdict.dice
    found.checked["votes"] += sum(entry.order.startswith("rule ") for entry in record.entries)
    if verdict.fault or list(filter(ROLL.match, shown)) != list(filter(ROLL.match, told)):
        found.rerolled.append(f"{where}: {verdict.fault or 'the thread shows other dice'}")


def _check_time(found, row, began, outages):
    """An outage here is far shorter than a clock, so it is the seconds that are counted."""
    out = sum(max(min(end, row.ended) - max(start, began), 0) for start, end in outages)
    charged = sum(sum(seat.spent.values()) for seat in row.seats)
    found.checked["seconds of outage in games"] += round(out)
    if (excess := charged - (row.ended - began - out)) > LEEWAY:
        found.lost.append(f"Game {row.id}: its players were charged for {excess:.1f} s of outages")


def _check_follower(found, record, posts):
    where, numbers = f"Game {record.game}'s follower", [number for number, _ in posts]
    found.expect_run(where, numbers, ())
    found.checked["posts"] += len(posts)
    shown = iter([line for _, text in sorted(dict(posts).items()) for line in text.split("\n")])
    for event in record.events():
        headline = next(event_lines(event, (record.west, record.east)))
        if event.scene.kind in ("turn", "result") and headline not in shown:
            found.lost.append(f"{where} never heard “{headline}”")
            return


def _check_challenges(found, table, rows):
    made = sum(row.seat("west").member == table.west for row in rows)
    if made > len(table.challenges):
        found.doubled.append(f"{len(table.challenges)} challenges made {made} games")
    if made < sum(asked.confirmed for asked in table.challenges):
        found.lost.append("A challenge was confirmed, and has no game")


def _check_order(found, given, record):
    where = f"Game {given.game}: “{given.order}”"
    caused = [entry for entry in record.entries if entry.cause == given.asked.cause]
    times = sum((entry.speaker, entry.order) == (given.side, given.order) for entry in caused)
    if times > 1:
        found.doubled.append(f"{where} was applied {times} times")
    # The repeat of a refused order is judged afresh, and its own answer may have been lost.
    if times and given.asked.answer and not (given.asked.confirmed or given.asked.repeated):
        found.doubled.append(f"{where} was refused, and applied: {given.asked.answer}")
    if not given.asked.confirmed or (not times and "Your queue: " in given.asked.answer):
        return
    found.checked["confirmed orders"] += 1
    if not times:
        found.lost.append(f"{where} was confirmed, and is not in the record")
        return
    scenes = [event.scene for entry in caused for event in entry.events]
    names = (record.west, record.east)
    outcomes = {plain(" · ".join(filter(None, (s.headline, s.outcome))), names) for s in scenes}
    for line in given.asked.answer.split("\n"):
        if line.startswith("✓ ") and line.removeprefix("✓ ") not in outcomes:
            found.rerolled.append(f"{where} was told “{line}”, which the record does not have")
