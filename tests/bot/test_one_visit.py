"""A turn takes one visit, and leaves little to scroll past."""

from tests.bot.harness import APART, CLASH, confirm, labels, pick, said
from tests.bot.tapping import follow_the_panel

ONE_CRITICAL_MISS = "1 2 2 2 2 2"


async def opened(table):
    return (await table.mara.click(table.last, label="Give orders")).response


async def accepts(table, side="west"):
    return (await table.state()).private[side].standing.get("accept", "ask")


def private(table):
    return [each for each in table.here.history(viewer=table.mara) if each.flags.ephemeral]


async def test_within_a_turn_a_post_has_one_button_and_no_waiting_line_or_hint(table):
    await table.start(CLASH)
    await table.order(table.mara, "move 2 east 2")
    assert labels(table.last) == ["Give orders"]
    assert table.last.attachments
    assert len(table.last.content.split("\n")) == 2  # the move, and the footer
    await table.order(table.mara, "end")
    assert "Waiting for" in table.last.content
    assert "End turn" in labels(table.last)


async def test_an_offer_of_a_draw_keeps_its_button_within_a_turn(table):
    await table.start(APART)
    await table.order(table.mara, "draw")
    await table.order(table.mara, "move 2 east 2")
    assert labels(table.last) == ["Give orders", "Accept draw"]


async def test_an_attack_that_is_answered_at_once_is_one_post(table):
    await table.start(CLASH, quick=True)
    before = len(table.posts)
    await table.order(table.mara, "attack 1 11", dice="2 2 2 2 2 2  2 2 2 2 2 2")
    (post,) = table.posts[before:]
    assert post.content.count("attacks") == 1
    assert "🎲 Use 3+" in post.content


async def test_the_panel_leaves_one_private_message(table):
    await table.start(APART)
    panel = await opened(table)
    for _ in range(2):
        await pick(table.mara, panel, "Move", "Forward")
        panel = await confirm(table.mara, panel)
        assert [each.id for each in private(table)] == [panel.id]
        assert panel.id > table.last.id
    await table.mara.click(panel, label="End turn")
    assert len(private(table)) == 1


async def test_a_whole_turn_from_the_panel_plays_out_while_the_defender_chooses(table):
    await table.start(CLASH)
    await follow_the_panel(table, table.mara)
    assert "Your whole turn is given" in private(table)[-1].content
    table.roll(ONE_CRITICAL_MISS)
    await table.tomas.click(table.last, label="Parry")
    await table.tomas.click(table.last, label="Disarm (usual)")
    assert await table.waiting() == "east orders"


async def test_the_first_post_tells_of_accepted_mishaps_and_one_tap_turns_that_off(table):
    await table.start(CLASH)
    first = table.posts[0]
    assert "the usual result or a milder one is accepted for you" in first.content
    assert await accepts(table) == await accepts(table, "east") == "usual"
    async with table.unchanged():
        assert "⚠️" in said(await table.sam.click(first, label="Ask me about mishaps"))
    assert "On a suggestion: ask me" in said(
        await table.mara.click(first, label="Ask me about mishaps")
    )
    assert (await accepts(table), await accepts(table, "east")) == ("ask", "usual")
    assert table.posts[0].content == first.content


async def test_a_members_own_defaults_come_first(table):
    await table.mara.slash(table.channel, "standing", accept="ask", default=True)
    await table.tomas.slash(table.channel, "standing", defence="parry", default=True)
    await table.start(CLASH)
    assert (await accepts(table), await accepts(table, "east")) == ("ask", "usual")


async def test_a_server_can_make_games_quick_unless_a_challenge_says_not(table):
    assert "quick:** by default" in said(await table.host.slash(table.channel, "setup", quick=True))
    for options, quick in (({}, True), ({"quick": False}, False)):
        await table.challenge(**options)
        assert (await table.game(table.games)).terms.quick == quick
    await table.host.slash(table.channel, "setup", reset=True)
    await table.challenge()
    assert not (await table.game(table.games)).terms.quick
