"""A league runs itself, from its notice to its winner."""

import asyncio
import io

import pytest
from PIL import Image

from engine.service import challenges, leagues, rounds
from engine.store.transaction import Caller
from tests.bot.harness import DAY, HOUR, labels, pick, public, said


@pytest.mark.parametrize(
    ("kind", "entrants", "headings"),
    [
        ("round-robin", 5, [f"Round {n} of 5" for n in range(1, 6)]),
        ("swiss", 5, [f"Round {n} of 3" for n in range(1, 4)]),
        ("knockout", 7, ["Quarter-finals", "Semi-finals", "Final"]),
    ],
)
async def test_an_odd_field_reaches_its_winner_past_a_drop_out_and_a_restart(
    table, cup, kind, entrants, headings
):
    await cup.start(kind, entrants)
    assert "has a bye" in cup.text
    await cup.play_round()
    await table.restart(after=HOUR)
    await cup.go_on()
    playing = {seat.member for game in await cup.games() for seat in game.seats.values()}
    quitter = cup.member(max(playing))
    await cup.organise("drop", "Drop", member=quitter.name)
    assert f"Host drops {quitter.name}." in cup.text
    for _ in headings[1:]:
        await cup.play_round()
        await cup.go_on()

    assert [cup.text.count(f"· **{each}**") for each in headings] == [1] * len(headings)
    assert cup.text.count("Mara wins the league!") == 1
    assert "It is over" in cup.notice.content
    assert cup.text.index(f"· **{headings[1]}**") < cup.text.index(f"of game {entrants // 2 + 1}")
    played = [each.game for each in (await cup.league()).season.fixtures if each.game]
    assert sorted(played) == list(range(1, cup.text.count("The thread of game") + 1))
    shown = await table.ines.slash(table.channel, "league table")
    assert all(each.name in said(shown) for each in cup.members[:entrants])
    assert Image.open(io.BytesIO(table.download(shown.response))).width == 1200
    assert "Mara" in shown.response.attachments[0].description


async def test_armies_are_chosen_before_the_start_and_seen_only_in_the_games(table, cup):
    await cup.open(entrants=1, scenario="cross-the-bridge", both_sides=True)
    panel = (await table.tomas.click(cup.notice, label="Choose army")).response
    await pick(table.tomas, panel, "Pick an army", "Basalt")
    await table.tomas.click(panel, label="Join with this")
    assert "You are in" in panel.content
    assert "skirmish rules" in await cup.organise("join", by=table.sam, army="one-of-each")
    assert "2 entrants:** Mara and Tomás" in cup.notice.content
    assert "Basalt" not in cup.text + await cup.standings()
    late = (await table.mara.click(cup.notice, label="Choose army")).response
    await cup.organise("start")
    await cup.go_on()
    await table.mara.click(late, label="Take this")
    assert "has started" in late.content

    first, second = await cup.games()
    assert first.names == second.names[::-1]
    for game in (first, second):
        assert "Basalt" in game.seats[game.side_of(table.tomas.id)].army.name
        assert "Basalt" not in game.seats[game.side_of(table.mara.id)].army.name
    assert "A game of Spring Cup, round 1" in public(await table.thread(1))[-1].content
    assert labels(cup.notice) == ["Table"]


async def test_at_the_deadline_a_game_goes_to_whoever_leads_and_downtime_is_given_back(table, cup):
    await cup.start("swiss", 4, scenario="cross-the-bridge", deadline="2d", clock="none")
    begun, untouched = await cup.games()
    for _ in range(2):
        await cup.order(begun, (await table.game(begun.id)).waiting_for, "deploy auto")
    await table.restart(after=DAY)
    await table.wait(DAY)
    reminder = public(await table.thread(begun.id))[-1]
    assert "round ends in 1 day" in reminder.content
    assert f"{begun.names[1]} leads" in reminder.content
    assert table.pinged(reminder)
    await table.wait(DAY - 60)
    assert [game.id for game in await cup.games()] == [1, 2]
    await table.wait(60)
    await cup.go_on()
    assert [(await table.game(n)).winner for n in (begun.id, untouched.id)] == ["east", "draw"]
    assert f"{begun.names[1]} was leading" in public(await table.thread(begun.id))[-1].content
    assert [game.id for game in await cup.games()] == [3, 4]


async def test_nobody_gets_a_draw_by_leaving_a_game_idle_before_a_far_deadline(table, cup):
    terms = {"scenario": "cross-the-bridge", "house": "points=500"}
    await cup.start(entrants=2, deadline="60d", clock="none", **terms)
    (game,) = await cup.games()
    for _ in range(2):
        await cup.order(game, (await table.game(game.id)).waiting_for, "deploy auto")
    await table.wait(30 * DAY)
    await cup.go_on()
    assert f"{game.names[1]} wins the league" in cup.text


async def test_both_games_of_a_pairing_have_the_rounds_terrain(cup):
    await cup.start(entrants=2, rounds=2, both_sides=True, house="terrain=light")
    layouts = [game.state.table.terrain for game in await cup.games()]
    await cup.play_round()
    await cup.go_on()
    layouts += [game.state.table.terrain for game in await cup.games()]
    assert layouts[0] == layouts[1] != layouts[2] == layouts[3]


async def test_a_game_that_is_paused_at_the_deadline_gets_another_day(table, cup):
    await table.host.slash(table.channel, "setup", moderator_role=table.moderators)
    await cup.start(entrants=2, deadline="1h")
    await table.ines.slash(cup.channel, "referee pause", game=1)
    await table.wait(HOUR)
    await table.ines.slash(cup.channel, "referee resume", game=1)
    await table.wait(DAY - 60)
    assert (await table.game()).status == "live"
    await table.wait(60)
    assert "reached its deadline" in (await table.game()).state.result.reason


@pytest.mark.parametrize("replay", ["won", "drawn", "out of time"])
async def test_a_drawn_knockout_is_played_again_and_then_goes_by_seed(table, cup, replay):
    await cup.start("knockout", 2, deadline="1d")
    (first,) = await cup.games()
    if replay == "out of time":
        await table.wait(DAY)
    else:
        await cup.draw(first)
        await cup.go_on()
        (again,) = await cup.games()
        assert again.names == first.names[::-1]
        best = again.side_of((await cup.seeded(1)).id)
        await (cup.draw(again) if replay == "drawn" else cup.order(again, best, "resign"))
    await cup.go_on()
    assert "round ends in" not in "".join(post.content for post in public(await table.thread(1)))
    assert f"{(await cup.seeded(2 if replay == 'won' else 1)).name} wins the league" in cup.text


async def test_a_claim_counts_and_a_member_at_their_limit_is_paired(table, cup, monkeypatch):
    monkeypatch.setattr(challenges, "GAMES_OF_A_MEMBER", 0)
    monkeypatch.setattr(challenges, "GAMES_OF_A_SERVER", 0)
    await cup.start(entrants=2, clock="1h")
    while (game := await table.game()).state.turn < 3:
        if game.waiting_for == "west":
            await cup.order(game, "west", "end" if game.state.turn else "deploy auto")
        else:
            await table.wait(HOUR)
    west = cup.member(game.seats["west"].member)
    await west.click((await west.slash(cup.channel, "game claim")).response, label="Claim the game")
    await cup.go_on()
    assert f"{west.name} wins the league" in cup.text


@pytest.mark.parametrize("when", ["before the start", "in a game"])
async def test_a_member_who_leaves_the_server_is_dropped(table, cup, when):
    await cup.open(entrants=2, clock="none", deadline="14d")
    if when == "in a game":
        await cup.organise("start")
        await cup.go_on()
    table.guild.remove_member(table.tomas)
    await (table.wait(DAY) if when == "in a game" else cup.organise("start"))
    await cup.go_on()
    assert "Tomás has left the server" in cup.text
    assert "Mara wins the league" in cup.text


async def test_two_games_that_end_at_once_start_one_round(table, cup):
    await cup.start("swiss", 4)
    async with table.at_once():
        for game in await cup.games():
            west = cup.member(game.seats["west"].member)
            await west.slash(cup.channel, "orders", text="resign")
    table.clock.now += rounds.BETWEEN_OPENINGS
    write = table.bot.database.write
    await asyncio.gather(*(write(rounds.timer_is_due, 1) for _ in range(3)))
    await cup.go_on()
    assert [game.id for game in await cup.games()] == [3, 4]
    assert cup.text.count("· **Round 2 of 2**") == 1


async def test_a_round_for_64_opens_a_few_games_at_a_time(table, cup):
    await cup.open("swiss", 0)
    names = [f"{'_' * 28} {n:02}" for n in range(leagues.ENTRANTS_OF_A_LEAGUE)]

    def enter(tx, members):
        for each in members:
            leagues.join(tx, Caller(str(each.id), table.guild.id, each.id, each.name), 1)

    await table.bot.database.write(enter, list(map(table.join, names)))
    assert "64 entrants, which is the most" in said(
        await table.mara.click(cup.notice, label="Join")
    )
    before = len(table.env.http_requests)
    await cup.organise("start")
    await table.wait(0)
    assert len(table.env.http_requests) - before < 50  # which Discord allows in a second
    await table.wait(rounds.BETWEEN_OPENINGS - 1)
    assert len(await cup.games()) == rounds.GAMES_AT_ONCE
    await table.restart()
    await table.wait(1)
    assert len(await cup.games()) == 2 * rounds.GAMES_AT_ONCE
    announced = [post.content for post in public(cup.channel) if "\n- " in post.content]
    assert all("".join(announced).count(f"_ {name[-2:]}") == 1 for name in names)
    assert "Something went wrong" not in await cup.standings()
