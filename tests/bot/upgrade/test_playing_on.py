"""The games that a release left in progress go on, by its own posts and under its own rules."""

import gzip
import json

import pytest

from tests.bot.harness import HOUR, MINUTE, labels, public, said
from tests.bot.upgrade import reading, server
from tests.bot.upgrade.reading import warpost

# An /orders box that was open during the upgrade names no turn, so its text is handed back.
BOX_OF_NO_TURN = "wp:typed:0:w:0::"


async def visit(table, release, name):
    table.games = release.games[name]
    table.here = await table.thread(table.games)
    return await table.state()


async def give(table, text, dice=None):
    """For whoever the game waits for."""
    game = await table.game(table.games)
    answer = await table.order(
        server.member(table, game.seats[game.waiting_for].member), text, dice
    )
    assert (await table.state()).number > game.state.number, said(answer)
    return said(answer)


async def play_until(table, done, choose=reading.likely_order):
    while (state := await table.state()).waiting and not done(state):
        if state.waiting.who == "moderators":
            await table.ines.react(table.last, "🎲")
            await table.wait(10 * MINUTE)
            assert (await table.state()).number > state.number
        else:
            await give(table, choose(state))
    return state


async def play_into_the_next_turn(table, release, name):
    was = await visit(table, release, name)
    now = await play_until(table, lambda state: state.turn > was.turn)
    assert now.number > was.number, name


def passing(state):
    return reading.likely_order(state) if state.pending else "end" if state.turn else "deploy auto"


async def test_each_old_control_does_what_it_did(upgraded, release, database_address):
    wrong = []
    for control in release.discord["controls"]:
        await release.put_in_place(upgraded, database_address, posts=False)
        did, text = await server.use(upgraded, control)
        if control.get("filled", {}).get("custom_id") == BOX_OF_NO_TURN:
            assert did["refused"]
            assert "move 1 west 2" in text
        elif differences := list(reading.losses(control["did"], did)):
            sent = control.get("component") or control["filled"]
            wrong.append(f"{sent['custom_id']}: {differences} {text}")
    assert not wrong, "\n".join(wrong)


async def test_every_waiting_post_is_sent(stopped, release, database_address):
    table = stopped
    await release.put_in_place(table, database_address)
    posts = (await reading.rows_of(table.bot))["posts"]
    waiting = [(post["game"], reading.unpacked(post["body"])) for post in posts]
    kinds = {"Challenge", "Report", "Bulletin", "Publication", "Whisper"}
    assert {post["type"] for _, post in waiting} == kinds

    await table.restart(after=HOUR)

    assert (await reading.rows_of(table.bot))["posts"] == []
    for game, post in waiting:
        if post["type"] in ("Report", "Bulletin"):
            here = post.get("channel") or (await table.game(game)).thread
            text = "\n".join(each.content for each in public(server.channel(table, here)))
            assert f"Game {game} · post {post['number']}" in text
        elif post["type"] == "Publication":
            assert any(f"{post['message']}/crosspost" in r.path for r in table.env.http_requests)
    assert "“attack 3 13” was refused" in table.mara.user.dm_channel.last_message.content
    assert f"Game {release.games['challenge waits']}" in table.notice.content
    await visit(table, release, "result waits")
    assert "Mara wins" in table.last.content
    await visit(table, release, "thread waits")
    assert "Deploy for me" in labels(table.last)
    assert (await visit(table, release, "computer to move")).waiting.who == "east"
    await visit(table, release, "defence waits")
    assert "11 Ranged attacks 1 Melee" in table.last.content
    assert "⚠️" not in said(await table.mara.click(table.last, label="Parry"))
    await visit(table, release, "ballot waits")
    assert "a near thing" in table.last.content
    await table.ines.react(table.last, "🛡️")
    await table.wait(10 * MINUTE)
    assert len((await table.state()).units[1].models) == 5
    for name in ("ballot waits", "thread waits", "computer to move"):
        await play_into_the_next_turn(table, release, name)


async def test_an_open_ballot_closes_on_the_vote_that_it_had(upgraded, release):
    assert (await visit(upgraded, release, "ruling")).waiting.who == "moderators"
    await upgraded.wait(10 * MINUTE)
    assert await upgraded.waiting() == "west orders"
    assert "1 vote for Mara" in upgraded.text
    assert len((await upgraded.state()).units[1].models) == 6


async def test_a_queue_and_standing_orders_go_on_once_the_decision_is_made(upgraded, release):
    await visit(upgraded, release, "defence")
    await give(upgraded, "parry", dice="1 2 2 2 2 2")
    assert await upgraded.waiting() == "east orders"
    await visit(upgraded, release, "fling")
    await give(upgraded, "fling none", dice="1 " * 60)
    entries = (await reading.rows_of(upgraded.bot))["entries"]

    def given(name):
        return [entry["text"] for entry in entries if entry["game"] == release.games[name]]

    assert given("defence")[-5:] == ["parry", "suggest disarm", "accept", "move 3 east 2", "end"]
    assert given("fling")[2:7] == [
        *("fling none", "move 2 east 2 block", "run 2 C3 loose"),
        *("advance 3,4 toward 12 line", "join 6 5"),
    ]


async def test_an_order_is_undone_and_a_turn_rewound(upgraded, release):
    before = await visit(upgraded, release, "mid-turn")
    for order in ("disembark 5 east", "move 4 north 4"):
        assert f"takes back “{order}”" in said(await upgraded.mara.slash(upgraded.here, "undo"))
    state = await upgraded.state()
    assert (state.units[5].inside, tuple(state.units[4].centre)) == (4, (6, 30))
    assert state.units[7] == before.units[7]

    asked = await upgraded.ines.slash(upgraded.here, "referee rewind", turn="2 east")
    await upgraded.ines.click(asked.response, label=labels(asked.response)[0])
    state = await upgraded.state()
    assert (state.turn, state.side) == (2, "east")
    assert [len(state.units[unit].models) for unit in (3, 15, 16)] == [4, 3, 1]


async def test_a_tank_keeps_its_damage_and_the_run_over_that_it_earned(upgraded, release):
    state = await visit(upgraded, release, "mid-turn")
    assert set(state.units[2].status.conditions()) == {"stunned", "immobile", "1 weapon lost"}
    assert "may run over again" in state.units[7].status.conditions()
    async with upgraded.unchanged():
        for order in ("move 2 east", "move 3 east", "attack 8 blockade", "move 5 east"):
            assert "⚠️" in said(await upgraded.order(upgraded.mara, order))
    await give(upgraded, "runover 7 blockade", dice="1  6  6")
    assert (await upgraded.state()).blockade is None


async def test_every_game_is_played_on(upgraded, release):
    table = upgraded
    await table.wait(10 * MINUTE)
    for name in ("paused", "whisper waits"):
        await table.ines.slash(table.channel, "referee resume", game=release.games[name])
    games = (await reading.rows_of(table.bot))["games"]
    live = {game["id"] for game in games if game["status"] == "live" and game["thread"]}
    left_out = ("ballot waits", "computer to move", "battle", "battle deploying")  # see the others
    names = [name for name, game in release.games.items() if game in live and name not in left_out]
    assert len(names) >= 16
    for name in names:
        await play_into_the_next_turn(table, release, name)


@pytest.mark.parametrize("name", ["battle", "battle deploying", "open battle"])
async def test_a_battle_keeps_its_armies_and_its_seven_turns_with_west_first(
    upgraded, release, tmp_path, name
):
    table = upgraded
    if name == "open battle":
        accept = next(
            c for c in release.discord["controls"] if c["did"]["statuses"] and c["game"] == name
        )
        await server.use(table, accept)
    stored = release.games["battle" if name == "battle" else "battle deploying"]
    (blob,) = [g["state"] for g in release.rows()["games"] if g["id"] == stored]
    turns = []

    def noting(state):
        if state.turn and (state.turn, state.side) not in turns:
            turns.append((state.turn, state.side))

    state = await visit(table, release, name)
    for number, old in reading.unpacked(blob)["units"].items():
        new = reading.spelled_out(state.units[int(number)])
        assert [new[key] for key in ("name", "size", "points")] == [
            old[key] for key in ("name", "size", "points")
        ]
        profiles = [[model[2] for model in old["models"]], [model["2"] for model in new["models"]]]
        assert not list(reading.losses(*profiles))
    if name == "battle":
        await play_until(table, lambda now: noting(now) or now.turn > 1)
    end = await play_until(table, noting, passing)

    every_turn = [(turn, side) for turn in range(1, 8) for side in ("west", "east")]
    assert turns == every_turn[name == "battle" :]
    assert end.result.winner == "east"
    record = await table.mara.slash(table.here, "game record")
    (tmp_path / "record.json").write_bytes(table.download(record.response))
    assert "follow from the commitment" in warpost("verify", tmp_path / "record.json").stdout


async def test_an_old_battle_has_no_cover(upgraded, release):
    """The targets have no armour. They stand by the blockade, behind another unit."""
    await visit(upgraded, release, "volley")
    await give(upgraded, "attack 1 11", dice="6 " * 30)
    assert not (await upgraded.state()).units[11].models


async def test_a_server_keeps_its_armies_scenarios_settings_and_ladder(upgraded, release):
    table = upgraded
    for shelf, name in (("army", "night wätch"), ("scenario", "ford")):
        answer = await table.sam.slash(table.channel, f"{shelf} export", name=name)
        (file := release.database.with_name(f"{shelf}.toml")).write_bytes(
            table.download(answer.response)
        )
        assert reading.read_file(file) == reading.read_file(release.folder / file.name)
    settings = said(await table.host.slash(table.channel, "setup"))
    assert table.moderators.mention in settings
    assert "3 days" in settings
    assert "Tomás" in said(await table.sam.slash(table.channel, "ladder"))

    table.games = max(release.games.values())
    await table.start(by=table.sam, scenario="cross-the-bridge", army="night wätch")
    state = await table.state()
    assert [unit.name for unit in state.living("west")] == ["Captain", "Wardens", "Cart"]
    assert state.private["west"].standing["fling"] == "ask"
    await play_until(table, lambda now: now.turn, passing)
    assert f"Game {table.games}" in public(table.news)[-1].content


@pytest.mark.parametrize("game", ["skirmish", "battle"])
async def test_an_old_record_verifies_replays_and_is_given_again(upgraded, release, tmp_path, game):
    file = release.folder / f"record-{game}.json.gz"
    stored = json.loads(gzip.decompress(file.read_bytes()))
    dice = sum(len(entry.get("dice", ())) for entry in stored["entries"])
    assert f"All {dice} dice follow" in warpost("verify", file).stdout
    assert warpost("replay", file, "-o", tmp_path / "game.webp").returncode == 0
    assert (tmp_path / "game.webp").read_bytes()[8:12] == b"WEBP"

    answer = await upgraded.sam.slash(upgraded.channel, "game record", game=stored["game"])
    (again := tmp_path / "record.json").write_bytes(upgraded.download(answer.response))
    assert reading.read_file(again) == reading.read_file(file)
