import io
import json

import pytest
from PIL import Image

from engine.battle.characters import Leave
from engine.formats.records import read_record, verify
from tests.bot.harness import labels, said
from tests.bot.tapping import play_by_taps


@pytest.mark.parametrize(("scenario", "turns"), [("skirmish", 4), ("cross-the-bridge", 2)])
async def test_a_whole_game_by_taps_alone_with_live_dice(table, scenario, turns):
    await table.host.slash(table.channel, "setup", vote="off")
    await table.start(scenario=scenario, house=f"turns={turns}")
    typed = sum(each.command_name is not None for each in table.env.backend.interactions.values())

    assert await play_by_taps(table)

    interactions = table.env.backend.interactions.values()
    assert sum(each.command_name is not None for each in interactions) == typed
    assert labels(table.last) == ["Rematch", "Replay"]
    for told in ("lost", "'s luck was", "5ec2e7" * 10):
        assert told in table.last.content

    data = table.download((await table.sam.slash(table.here, "game record")).response)
    record = read_record(data)
    assert verify(record) == (sum(len(entry.dice) for entry in record.entries), None)
    assert verify(record).dice > 20
    pictures = [post.attachments[0] for post in table.posts if post.attachments]
    assert len(pictures) == len(record.scenes())
    assert all(picture.description for picture in pictures)


async def test_a_game_against_the_computer_starts_at_once_and_outlives_a_restart(table):
    warpost = table.env.backend.bot_user
    opponent = type(table.mara.user)(table.env, warpost)
    await table.start(opponent=opponent, level="veteran", house="turns=2", quick=True)
    assert table.here.name.endswith("Mara v Veteran · Skirmish")
    await table.mara.click(table.last, label="Deploy for me")
    assert await table.waiting() == "west orders"

    await table.bot.computer.stop(0)
    await table.order(table.mara, "end")
    assert await table.waiting() == "east orders"
    await table.restart()

    assert (await table.state()).turn == 2
    assert table.pinged(table.last) == {table.mara.id}
    await table.order(table.mara, "standing accept all; end")
    assert (await table.game()).status == "over"
    assert "Nobody has finished" in said(await table.mara.slash(table.here, "ladder"))
    replay = Image.open(
        io.BytesIO(table.download((await table.mara.click(table.last, label="Replay")).response))
    )
    assert (replay.format, replay.n_frames > 5) == ("WEBP", True)
    await table.mara.click(table.last, label="Rematch")
    assert (await table.game(2)).state.waiting == ("east", "deploy")


async def test_hints_come_once_each_and_only_in_a_players_first_game(table):
    await table.start()
    await table.order(table.mara, "deploy 1 B2")
    assert table.text.count("💡") == 1
    await table.start()
    assert "💡" not in table.text


async def test_the_ladder_rates_each_rule_set_apart(table):
    for scenario, loser in [
        ("skirmish", "tomas"),
        ("skirmish", "tomas"),
        ("cross-the-bridge", "mara"),
    ]:
        await table.start(scenario=scenario)
        for text in "deploy auto", "deploy auto", "move {} north":
            state = await table.state()
            member = table.mara if state.side == "west" else table.tomas
            await table.order(member, text.format(state.living(state.side)[-1].id))
        await table.order(getattr(table, loser), "resign")
    lines = said(await table.sam.slash(table.channel, "ladder")).splitlines()
    names = [line.split(" · ")[0].split()[-1].strip("*") for line in lines]
    assert names == ["Battle", "Tomás", "Mara", "Skirmish", "Mara", "Tomás"]
    assert [line.split()[-1] for line in lines[4:]] == ["2–0–0", "0–0–2"]
    ratings = [int(line.split("**")[1]) for line in lines if line.startswith("`")]
    assert ratings[2] > ratings[0] > 1000 > ratings[3]


async def test_a_record_outside_its_thread_is_asked_for_by_number(table):
    await table.start()
    await table.order(table.mara, "resign")
    answer = await table.sam.slash(table.channel, "game record", game=1)
    assert json.loads(table.download(answer.response))["winner"] == "east"


async def test_a_computer_whose_order_is_refused_takes_the_default(
    table, logged_errors, monkeypatch
):
    monkeypatch.setattr("bot.runtime.workers.choose", lambda *_: Leave(99))
    opponent = type(table.mara.user)(table.env, table.env.backend.bot_user)
    await table.start(opponent=opponent, side="east")
    assert await table.waiting() == "east deploy"
    assert "the computer failed" in logged_errors.pop()
