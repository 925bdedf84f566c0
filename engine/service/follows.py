"""Lets channels follow games and leagues, and queues their bulletins."""

from collections.abc import Sequence
from typing import Final

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.orm import selectinload

from engine.core.effects import Decline
from engine.core.orders import Answer
from engine.rulesets import put_forward
from engine.runner import Step
from engine.service.clocks import HOUR
from engine.store import journal, leagues, outbox
from engine.store.games import Game
from engine.store.posts import Bulletin, Publication, Report
from engine.store.tables import FollowMode, FollowRow, GameRow, LeagueRow, PublicationRow
from engine.store.transaction import Caller, Denied, Transaction

ALL_GAMES = 0
FOLLOWS_OF_A_SERVER = 100
NEWS: Final = ("result", "turn")
# Discord lets an announcement channel publish ten messages an hour. Two are kept for results.
QUOTA = {"turn": 8, "result": 10}
SEQUELS = {"suggestion", "mishap", "proposal"}  # the kinds of event in which a story goes on
FOLLOWERS = (
    select(FollowRow.__table__)
    .where(FollowRow.server == bindparam("server"))
    .where((FollowRow.game == ALL_GAMES) | (FollowRow.game == bindparam("game")))
    .order_by(FollowRow.game)
)


def follow(tx: Transaction, caller: Caller, channel: int, game: int, mode: FollowMode) -> None:
    if game != ALL_GAMES and tx.lock(game, caller.server).status not in ("open", "live"):
        raise Denied(f"Game {game} is over.", "replay")
    _add(tx, caller, channel, game, mode)


def follow_league(tx: Transaction, caller: Caller, channel: int, league: int) -> None:
    if (row := leagues.lock(tx, league, caller.server)).status == "over":
        raise Denied(f"{row.name} is over.")
    _add(tx, caller, channel, -league, "turns")


def unfollow_league(tx: Transaction, channel: int, league: int) -> int:
    return unfollow(tx, channel, -league)


def of_league(tx: Transaction, league: LeagueRow) -> list[int]:
    """The channels that follow it."""
    own = select(FollowRow.channel).filter_by(server=league.server, game=-league.id)
    return list(tx.session.scalars(own))


def forget_league(tx: Transaction, league: LeagueRow) -> None:
    tx.session.execute(delete(FollowRow).filter_by(server=league.server, game=-league.id))


def _add(tx: Transaction, caller: Caller, channel: int, game: int, mode: FollowMode) -> None:
    tx.reject_repeat(caller)
    tx.lock_limits(caller.server)
    tx.session.merge(FollowRow(channel=channel, game=game, server=caller.server, mode=mode))
    kept = tx.session.scalar(select(func.count()).where(FollowRow.server == caller.server))
    if (kept or 0) > FOLLOWS_OF_A_SERVER:
        raise Denied(f"A server has at most {FOLLOWS_OF_A_SERVER} follows.", "unfollow")


def unfollow(tx: Transaction, channel: int, game: int | None = None) -> int:
    """Stop one follow, or all of a channel's. Returns how many there were."""
    query = delete(FollowRow).filter_by(channel=channel)
    query = query if game is None else query.filter_by(game=game)
    return len(tx.session.scalars(query.returning(FollowRow.game)).all())


def followed_from(tx: Transaction, caller: Caller, channel: int) -> list[Game]:
    """The games that a channel follows, the likeliest to be meant first.

    Live ones come first; then those that it follows by number, the caller's own, and the latest.
    """
    numbers = set(tx.session.scalars(select(FollowRow.game).filter_by(channel=channel)))
    query = select(GameRow).filter_by(server=caller.server).options(selectinload(GameRow.seats))
    by_number, own = GameRow.id.in_(numbers), GameRow.seats.any(member=caller.member)
    query = query.where(GameRow.status.in_(["live", "over"]), by_number | (ALL_GAMES in numbers))
    query = query.order_by(GameRow.status, by_number.desc(), own.desc(), GameRow.touched.desc())
    return [Game.of(row) for row in tx.session.scalars(query.limit(25))] if numbers else []


def pass_on(
    tx: Transaction,
    game: GameRow,
    reports: Sequence[Report],
    *,
    steps: Sequence[Step] = (),
    ballot: int | None = None,
) -> None:
    """Queue bulletins for the game's followers. A follow of this very game comes before `all`.

    Those who take only turns also get each effect, ballot and story, and what came of the story in
    the `steps` that the reports tell of.
    """
    rows = tx.run(FOLLOWERS, server=game.server, game=game.id)
    wanted = {"effect", *(SEQUELS if any(map(_goes_on_with_a_story, steps)) else ())}
    for each in {row.channel: row for row in rows}.values():
        for report in reports:
            kinds = {event.scene.kind for event in report.events}
            news = next((kind for kind in NEWS if kind in kinds), None)
            has_a_story = any(event.story for event in report.events)
            if each.mode == "events" or news or ballot or has_a_story or kinds & wanted:
                sums_up = news and each.mode == "turns"
                summary, losses = _last_turn(tx, game, report) if sums_up else ([], "")
                bulletin = Bulletin(
                    channel=each.channel,
                    number=report.number,
                    names=report.names,
                    events=report.events,
                    summary=tuple(summary),
                    follows_all=each.game == ALL_GAMES,
                    news=news,
                    losses=losses,
                    restoration=report.restoration,
                    ballot=ballot,
                    choices=report.prompt.answers if ballot and report.prompt else (),
                    stories=report.closing.stories if report.closing else (),
                )
                outbox.queue(tx, game, bulletin)


def forget(tx: Transaction, game: GameRow) -> None:
    tx.session.execute(delete(FollowRow).filter_by(game=game.id))


def may_publish(tx: Transaction, publication: Publication) -> bool:
    """Take a place in the channel's hourly quota, if there is one for this kind of news."""
    here = PublicationRow.channel == publication.channel
    tx.session.execute(delete(PublicationRow).where(here, PublicationRow.time <= tx.now - HOUR))
    published = set(tx.session.scalars(select(PublicationRow.message).where(here)))
    if publication.message in published:
        return True
    if len(published) >= QUOTA[publication.news]:
        return False
    tx.session.add(
        PublicationRow(message=publication.message, channel=publication.channel, time=tx.now)
    )
    return True


def _goes_on_with_a_story(step: Step) -> bool:
    """Whether an order answers what every follower has been told of: a ballot, or a story."""
    before = step.before
    if isinstance(step.order, Answer):
        return step.speaker == "moderators" or any(put_forward(before).values())
    return step.order == Decline() and bool(before.proposal and before.proposal.order.story)


def _last_turn(tx: Transaction, game: GameRow, report: Report) -> tuple[list[str], str]:
    """What happened in the turn that ended just before this report, and what each side lost."""
    began = journal.turn_numbers(tx, game.id)
    scene = report.events[-1].scene
    if scene.winner:
        start, end = max(began.values(), default=0), 1 << 62
        return journal.summary(tx, game, start, end)[:-1], journal.losses(tx, game, start, end)
    end = began.get(f"{scene.turn} {scene.side}", 0)
    start = max((number for number in began.values() if number < end), default=0)
    return journal.summary(tx, game, start, end), journal.losses(tx, game, start, end)
