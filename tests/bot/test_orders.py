import io

import pytest
from PIL import Image

from tests.bot.harness import ALL_MISS, APART, CLASH, labels, pick, said
from tests.engine.squads import melee, ranged


async def suggested(table, member, command, option, typed="", **filled):
    choices = await member.autocomplete(table.here, command, option, typed, **filled)
    return {choice["value"]: choice["name"] for choice in choices}


async def test_deploying_by_command(table):
    await table.start()
    assert list(await suggested(table, table.mara, "deploy", "unit")) == ["auto", *"1234"]
    assert list(await suggested(table, table.mara, "deploy", "to", "b", unit="1")) == [
        f"B{row}" for row in range(1, 7)
    ]
    await table.mara.slash(table.here, "deploy", unit="1", to="B2")
    assert "Still to deploy" in said(await table.mara.slash(table.here, "end"))
    await table.mara.slash(table.here, "deploy")
    await table.tomas.click(table.last, label="Deploy for me")
    assert await table.waiting() == "west orders"


async def test_a_move_is_posted_with_its_picture_and_alt_text_and_pings_nobody(table):
    await table.start(APART)
    answer = await table.mara.slash(table.here, "move", unit="1", to="east 3")
    assert 'Melee #1 moves · 3"' in said(answer)
    assert '**Melee #1 moves** · 3"' in table.last.content
    assert Image.open(io.BytesIO(table.download(table.last))).format == "PNG"
    assert "Melee #1 moves" in table.last.attachments[0].description
    assert not table.pinged(table.last)


async def test_each_order_of_a_line_has_its_own_picture_and_only_the_last_has_controls(table):
    await table.start(APART)
    before = len(table.posts)
    await table.order(table.mara, "move 1 east; move 2 north 2; end")
    posts = table.posts[before:]
    assert len({table.download(post) for post in posts}) == 3
    assert [table.pinged(post) for post in posts] == [set(), set(), {table.tomas.id}]
    assert [bool(post.components) for post in posts] == [False, False, True]
    assert "Melee #1 and Melee #2 moved." in posts[-1].attachments[0].description


async def test_a_decision_follows_the_event_that_it_is_about(table):
    await table.start(CLASH)
    await table.order(table.mara, "move 2 east; attack 1 11")
    assert table.last.content.startswith("Since you last acted:\n- Melee #2 moves")
    await table.order(table.tomas, "parry", dice="1 2 2 2 2 2")
    assert "- Disarm: those who rolled ones" in table.last.content
    await table.order(table.tomas, "resign")
    assert "Mara lost 0 of 12 minifigs." in table.last.content


async def test_a_refused_line_of_orders_says_that_none_of_it_was_done(table):
    await table.start(APART)
    answer = said(await table.order(table.mara, "attack 1 11; end"))
    assert answer.endswith("Nothing was done. You wrote:\nattack 1 11; end")
    assert said(await table.order(table.mara, "attack 1 11")).endswith("wrote:\nattack 1 11")


async def test_an_attack_shows_every_die(table):
    await table.start(CLASH)
    await table.mara.slash(table.here, "attack", unit="1", target="11")
    assert table.pinged(table.last) == {table.tomas.id}
    table.roll("5 2 6 3 4 2  2 6 4 1  5 5")
    await table.tomas.click(table.last, label="Parry")
    for dice in ("Use 3+: 6 5 4 3 | 2 2", "Damage 4+: 6 4 | 2 1", "5 v 6 ✗, 5 v 5 ✓", "kills 1"):
        assert dice in table.last.content
    assert table.last.attachments


async def test_autocomplete_offers_only_legal_choices_named_for_people(table):
    await table.start((melee(1, 15), melee(2, 3, 20), ranged(11, 19.5), ranged(12, 33, 4)))
    assert not await suggested(table, table.mara, "attack", "unit")
    assert list(await suggested(table, table.mara, "charge", "unit")) == ["1"]
    (target,) = (await suggested(table, table.mara, "charge", "target", unit="1")).values()
    assert target.startswith('11 · Ranged, 6 left · 3.5" away · kills ')
    assert not await suggested(table, table.tomas, "move", "unit")
    assert not await suggested(table, table.sam, "move", "unit")
    places = await suggested(table, table.mara, "move", "to", unit="2")
    assert (places["east"], places["north"]) == ("east · Forward (east)", "North")
    assert places["toward 11"].startswith("Toward 11 · Ranged")
    assert "✓" in said(await table.mara.slash(table.here, "move", unit="2", to=places["toward 11"]))

    await table.mara.slash(table.here, "charge", unit="1", target=target)
    assert await table.waiting() == "east defence"


async def test_orders_without_text_opens_a_box_that_outlives_a_restart(table):
    await table.start(APART)
    box = await table.mara.slash(table.here, "orders")
    await table.restart()
    await table.mara.submit_modal(box, {"text": "move 1 east\nend"})
    assert await table.waiting() == "east orders"


async def test_what_was_typed_into_the_box_is_given_back_if_it_is_refused(table):
    await table.start(APART)
    box, text = await table.mara.slash(table.here, "orders"), "move 1 east\natack 2 11"
    async with table.unchanged():
        answer = said(await table.mara.submit_modal(box, {"text": text}))
    assert "Did you mean “attack”" in answer
    assert answer.endswith(text)


async def test_bad_orders_are_refused_in_private_and_change_nothing(table):
    await table.start(APART)
    await table.order(table.mara, "move 1 east 1")
    async with table.unchanged():
        for member, text, cause in [
            (table.mara, "attack 2 11", "fights only in contact"),
            (table.mara, "move 2 east; atack 2 11", "Did you mean “attack”"),
            (table.mara, "move 1 east 1", "already moved"),
            (table.mara, "move 11 west", "is the enemy's"),
            (table.mara, "move 2 Z9", "off the table"),
            (table.mara, "x" * 4001, "at most 4,000"),
            (table.mara, "end;" * 102, "at most 100"),
            (table.tomas, "move 11 west", "waiting for Mara to give orders"),
            (table.sam, "move 2 east", "between Mara and Tomás"),
            (table.sam, "resign", "between Mara and Tomás"),
        ]:
            assert cause in said(await table.order(member, text))
        assert "you are in no game" in said(await table.sam.slash(table.channel, "end"))


async def test_a_control_belongs_to_one_player_and_one_moment(table):
    await table.start((*CLASH, melee(3, 17.5, 20), ranged(13, 18.6, 20)))
    await table.order(table.mara, "attack 1 11")
    first = table.last
    async with table.unchanged():
        for member in (table.mara, table.sam):
            assert "⚠️" in said(await member.click(first, label="Parry"))
    table.roll(ALL_MISS)
    await table.tomas.click(first, label="Parry")
    await table.order(table.mara, "attack 3 13")
    async with table.unchanged():
        assert "out of date" in said(await table.tomas.click(first, label="Counter-attack"))


async def test_a_missing_permission_refuses_the_order_by_name(table):
    await table.start(APART)
    await table.take_from_bot("attach_files")
    async with table.unchanged():
        assert "needs Attach Files" in said(await table.order(table.mara, "move 1 east"))


async def test_end_warns_once_if_units_could_still_attack(table):
    await table.start(CLASH)
    async with table.unchanged():
        assert "Melee #1 could still attack" in said(await table.mara.slash(table.here, "end"))
    await table.mara.slash(table.here, "end")
    for _ in range(2):
        warned = await table.tomas.click(table.last, label="End turn")
    assert await table.waiting() == "east orders"
    await table.tomas.click(warned.response, label="End turn anyway")
    assert await table.waiting() == "west orders"


async def test_a_critical_miss_is_a_select_and_an_optional_story(table):
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="1 2 2 2 2 2  1 6")
    assert "is for Tomás" in said(await table.sam.click(table.last, label="Suggest with a story"))
    table.slow.clear()  # a tap that may open a modal cannot be deferred
    box = await table.tomas.click(table.last, label="Suggest with a story")
    await table.tomas.submit_modal(box, {"order": ["suggest stumble"], "story": "a loose; brick"})
    assert "> a loose; brick" in table.last.content
    assert labels(table.last)[:2] == ["Accept", "Dispute with a story"]
    await pick(table.mara, table.last, "Dispute", "Nothing")
    assert await table.waiting() == "moderators ruling"


async def test_a_restart_in_the_middle_of_an_attack_keeps_the_game_and_its_buttons(table):
    await table.start(CLASH)
    await table.ask_about_mishaps()
    await table.order(table.mara, "attack 1 11; move 2 east 2")
    await table.restart()
    table.roll("1 6 2 2 2 2")
    await table.tomas.click(table.last, label="Parry")
    await table.restart()
    await table.tomas.click(table.last, label="Disarm (usual)")
    await table.restart()
    table.roll("4 1")
    await table.mara.click(table.last, label="Accept")

    state = await table.state()
    assert len(state.units[11].models) == 5
    assert state.units[2].models[0].at == (7, 20)
    numbers = [int(post.content.rpartition("post ")[2]) for post in table.posts]
    assert numbers == list(range(1, len(numbers) + 1))


async def test_commands_are_synced_only_when_they_have_changed(table):
    await table.restart()
    syncs = [r for r in table.env.http_requests if r.method == "PUT" and "commands" in r.path]
    assert len(syncs) == 1


async def test_names_and_stories_stay_text(table):
    table.tomas = table.join("@everyone **x** {west} [a](b)")
    await table.start(CLASH)
    await table.order(table.mara, "attack 1 11")
    await table.order(table.tomas, "parry", dice="1 2 2 2 2 2")
    story = f"<@{table.sam.id}> ||a|| `b` https://example.org discord.gg/x {{east}}"
    await table.order(table.tomas, f'suggest nothing "{story}"')

    text = table.text + table.notice.content
    for live in ("@everyone", "**x**", "[a](b)", f"<@{table.sam.id}>", "||", "`b`", "://", ".gg/"):
        assert live not in text
    assert "\\*\\*x\\*\\* {west}" in text
    assert "x {east}" in text
    assert all(table.pinged(post) <= {table.mara.id, table.tomas.id} for post in table.posts)


async def test_a_draw_is_offered_once_a_turn_and_accepted_with_a_tap(table):
    await table.start(APART)
    await table.mara.slash(table.here, "game draw")
    assert "still stands" in said(await table.mara.slash(table.here, "game draw"))
    assert "is for Tomás" in said(await table.mara.click(table.last, label="Accept draw"))
    asked = await table.tomas.click(table.last, label="Accept draw")
    await table.tomas.click(asked.response, label="Accept draw")
    assert (await table.game()).winner == "draw"
    assert "The game is over" in said(await table.order(table.mara, "move 1 east"))


@pytest.mark.parametrize("command", ["game record", "game replay", "game thread", "referee end"])
async def test_no_command_reaches_another_servers_game(table, command):
    await table.start(APART)
    elsewhere = table.env.create_guild("Elsewhere", owner=table.mara.user)
    channel = elsewhere.create_text_channel("general")
    await table.env.settle()
    async with table.unchanged():
        answer = await type(table.mara)(table.env, elsewhere, table.mara.user).slash(
            channel, command, game=1
        )
        assert "This server has no game 1" in said(answer)
