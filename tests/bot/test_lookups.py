from engine.content import rulebook
from tests.bot.harness import ALL_MISS, CLASH, said
from tests.engine.squads import melee, ranged


async def test_a_spectator_can_see_the_board_whole_close_up_and_in_words(table):
    await table.start(CLASH)
    asked = [
        await table.sam.slash(table.here, "board", **o)
        for o in ({}, {"focus": "11"}, {"focus": "b2"})
    ]
    assert len({table.download(answer.response) for answer in asked}) == 3
    words = await table.sam.slash(table.here, "board", text=True)
    assert "Ranged #11" in said(words)
    assert not words.response.attachments
    assert "no unit 9" in said(await table.sam.slash(table.here, "board", focus="9"))
    assert "off the table" in said(await table.sam.slash(table.here, "board", focus="Z9"))


async def test_unit_gives_the_profile_and_what_it_can_reach(table):
    await table.start(CLASH)
    answer = said(await table.sam.slash(table.here, "unit", unit="#11"))
    for fact in ("Tomás's", 'Range 6"', "Armour 4", "It can attack 1 · Melee"):
        assert fact in answer


async def test_odds_set_parry_beside_counter_attack(table):
    await table.start(CLASH)
    assert "No attack is waiting" in said(await table.sam.slash(table.here, "odds"))
    ahead = said(await table.sam.slash(table.here, "odds", unit="1", target="11"))
    assert "Kills against a Counter-attack: **2.00**" in ahead
    assert "Losses to the Counter-attack: **2.67**" in ahead
    await table.order(table.mara, "attack 1 11")
    assert said(await table.tomas.slash(table.here, "odds")) == ahead
    assert said(await table.tomas.click(table.last, label="Odds")) == ahead
    assert "a target as well" in said(await table.sam.slash(table.here, "odds", unit="1"))


async def test_odds_on_an_old_post_are_not_those_of_a_later_attack(table):
    await table.start((*CLASH, melee(3, 17.5, 20), ranged(13, 18.6, 20)))
    await table.order(table.mara, "attack 1 11; attack 3 13", dice=ALL_MISS)
    old = table.last
    await table.tomas.click(old, label="Parry")
    assert "out of date" in said(await table.sam.click(old, label="Odds"))


async def test_watch_adds_a_spectator_to_the_thread(table):
    await table.start()
    members = table.env.backend.get_channel(table.here.id).thread_members
    assert {table.mara.id, table.tomas.id} <= set(members)
    assert table.sam.id not in members
    assert "Add `all`" in said(await table.sam.slash(table.here, "game list"))
    await table.sam.click(table.notice, label="Watch")
    assert table.sam.id in members


async def test_rules_are_found_by_topic_and_help_names_only_real_commands(table):
    assert "Parry" in said(await table.sam.slash(table.channel, "rules", topic="parry"))
    assert "Ruling" in said(await table.sam.slash(table.channel, "rules", topic="lava"))
    assert "No rule speaks" in said(await table.sam.slash(table.channel, "rules", topic="zzz"))
    listed = said(await table.sam.slash(table.channel, "rules"))
    assert all(topic.title in listed for topic in rulebook.topics())
    assert all(rulebook.topic(topic.key) == topic for topic in rulebook.topics())

    commands = {command.qualified_name for command in table.bot.tree.walk_commands()}
    helped = await table.sam.slash(table.channel, "help")
    assert not helped.followups
    for mention in said(helped).split("`")[1::2]:
        words = mention.removeprefix("/").split()
        assert not mention.startswith("/") or {words[0], " ".join(words[:2])} & commands
