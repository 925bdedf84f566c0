"""Cross the Bridge through the cogs. Its rules have their own tests."""

from engine.core.army import ModelEntry
from engine.core.profiles import Weapon
from tests.bot.harness import confirm, labels, pick, said, select
from tests.engine.battle.forces import PLAIN_RULES
from tests.engine.playing import placed

SOLDIER = {"ws": 3, "bs": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "ld": 7, "save": 5}


def troops(number, at, *traits, weapons=(), **entry):
    models = (ModelEntry(count=len(at), weapons=weapons, **SOLDIER),)
    return placed(number, at, name="Troops", traits=traits, model=models, **entry)


def tank(number, at, *traits, **entry):
    models = (ModelEntry(bs=3, armour=(13, 11, 10)),)
    return placed(number, [at], name="Tank", traits=("tank", *traits), model=models, **entry)


async def battle(table, *units, **changes):
    home = (troops(9, [(2, 2)], "scoring"), troops(19, [(82, 34)]))
    changes = {"house": PLAIN_RULES} | changes
    await table.start((*units, *home), base="cross-the-bridge", changes=changes)


def headlines(posts):
    return [post.attachments[0].description for post in posts if post.attachments]


async def test_a_shunt_and_its_fall_into_lava_each_have_a_picture(table):
    await battle(table, troops(1, [(30, 18)]), troops(11, [(33, 18)]))
    before = len(table.posts)
    table.roll("4  6 1")
    await table.mara.slash(table.here, "shunt", unit="1", target="11")
    assert not (await table.state()).units[11].models
    pictures = headlines(table.posts[before:])
    assert len(pictures) >= 2
    assert "lava" in pictures[-1]


async def test_a_fling_and_a_split_are_answered_by_taps(table):
    await battle(table, troops(1, [(30, 18), (28, 18), (26, 18)]), troops(11, [(33, 18)]))
    await table.order(table.tomas, "standing fling ask")
    await table.order(table.mara, "shunt 1 11", dice="4  1 2  1 1 1 1 1 1")
    assert await table.waiting() == "east fling"
    await pick(table.tomas, table.last, "Fling", "North")
    assert await table.waiting() == "west split"
    assert len(labels(table.last)[:2]) == 2
    answer = await table.mara.click(table.last, label="Regroup")
    assert "Always regroup" in labels(answer.response)
    assert await table.waiting() == "west orders"


async def test_running_running_over_joining_and_transports_have_commands(table):
    await battle(
        table,
        troops(1, [(20, 14)]),
        troops(2, [(21.5, 14)], "character"),
        tank(3, (20, 21), "transport", capacity=5),
        troops(4, [(17, 21)]),
        tank(5, (30, 18)),
        troops(11, [(36, 18), (37.5, 18)]),
    )
    table.roll("3  1 2")
    for command, options in [
        ("join", {"unit": "2", "target": "1"}),
        ("run", {"unit": "1", "to": "east"}),
        ("embark", {"unit": "4", "target": "3"}),
        ("runover", {"unit": "5", "target": "11"}),
    ]:
        offered = await table.mara.autocomplete(table.here, command, "unit", "")
        assert options["unit"] in [choice["value"] for choice in offered]
        assert "⚠️" not in said(await table.mara.slash(table.here, command, **options))
    units = (await table.state()).units
    assert (units[2].joined, units[4].inside, len(units[11].models)) == (1, 3, 1)
    assert units[1].models[0].at == (23, 14)


async def test_refusals_name_the_rule(table):
    await battle(table, troops(1, [(43, 18)]), troops(2, [(30, 18)]), tank(11, (35, 18)))
    async with table.unchanged():
        for order, rule in [
            ("shunt 2 11", "tank"),
            ("move 2 H2", "lava"),
            ("move 1 47,18", "blockade"),
        ]:
            answer = said(await table.order(table.mara, order))
            assert "⚠️" in answer
            assert rule in answer.lower()


async def test_a_volley_of_many_dice_is_summed_up_by_face(table):
    gun = Weapon(name="Repeater", kind="assault", range=24, s=3, shots=4)
    line = [(20, 13 + 1.1 * place) for place in range(10)]
    await battle(table, troops(1, line, weapons=(gun,)), troops(11, [(x + 10, y) for x, y in line]))
    await table.order(table.mara, "shoot 1 11", dice="6 " * 7 + "2 " * 33 + "1 " * 7)
    assert "7 hit, 0 wound" in table.last.content
    assert "6×7 | 2×33" in table.last.attachments[0].description


async def test_the_strike_from_orbit_has_its_own_picture(table):
    await battle(table, troops(1, [(40, 18)], "scoring"), turn=3, side="east")
    await table.order(table.tomas, "end")
    assert "orbit" in headlines(table.posts)[-2]


async def test_the_panel_warns_when_a_scoring_unit_must_run(table):
    await battle(table, troops(1, [(44, 18)], "scoring"), turn=6, blockade=None, events=())
    assert "must run" in said(await table.mara.click(table.last, label="Give orders"))


async def test_odds_of_a_shunt_are_exact(table):
    await battle(table, troops(1, [(30, 18)]), troops(11, [(33, 18)]))
    answer = said(await table.sam.slash(table.here, "odds", unit="1", target="11", action="shunt"))
    assert "on average" in answer
    assert "sampled" not in answer


async def test_the_panel_offers_a_tank_only_what_a_tank_can_use(table):
    await battle(table, tank(1, (30, 18)), tank(11, (38, 18)))
    panel = (await table.mara.click(table.last, label="Give orders")).response
    assert select(panel, "Another unit").options[0].description == "move, run over"
    assert "Advance instead" not in labels(panel)
    await pick(table.mara, panel, "Move", "West")
    assert not select(panel, "Formation")
    await table.mara.click(panel, label="Back")
    await pick(table.mara, panel, "Run over…", "Run over 11")
    assert "%**" in panel.content.partition("Wrecked: **")[2].splitlines()[0]
    assert "on average" not in panel.content


async def test_passengers_get_out_on_the_side_that_is_tapped(table):
    await battle(table, tank(1, (30, 18), "transport", capacity=5), troops(2, [(27, 18)]))
    await table.order(table.mara, "embark 2 1; end")
    await table.order(table.tomas, "end")
    await table.order(table.mara, "move 1 west 1; advance 9 south")
    panel = (await table.mara.click(table.last, label="Give orders")).response
    assert panel.content.startswith("No unit can move or attack.")
    await pick(table.mara, panel, "Disembark…", "Disembark 2")
    await pick(table.mara, panel, "Way out", "Way out: west")
    await confirm(table.mara, panel)
    assert (await table.state()).units[2].centre.x < 29


async def test_a_battle_is_spoken_of_in_its_own_words(table):
    pistol = Weapon(name="Pistol", kind="pistol", range=12, s=3)
    await battle(table, troops(1, [(30, 18)], weapons=(pistol,)), troops(11, [(33, 18)]))
    told = said(await table.sam.slash(table.here, "unit", unit="1"))
    assert "It can shoot, charge or shunt 11" in told
    panel = (await table.mara.click(table.last, label="Give orders")).response
    assert select(panel, "Shoot, charge or shunt…")
    await table.mara.click(panel, label="Run instead")
    assert select(panel, "Run, in place of attacking…")
    aims = await table.mara.autocomplete(table.here, "shunt", "aim", "la")
    assert [each["value"] for each in aims] == ["lava"]


async def test_the_whole_table_comes_after_a_unit_that_flees_as_its_turn_begins(table):
    gun = Weapon(name="Gun", kind="assault", range=24, s=10, ap=1, shots=3)
    mob = troops(11, [(40 + 1.2 * n, 18) for n in range(4)])
    await battle(table, troops(1, [(30, 18)], weapons=(gun,)), mob, blockade=None)
    await table.order(table.mara, "shoot 1 11; end", dice="6 6 6  6 6 6  6 6  1 1  2 2")
    flight, handover = table.posts[-2:]
    assert '**Troops #11 flees** · 4" to' in flight.content
    assert handover.content.startswith("**Tomás's turn**")
    assert table.pinged(handover) == {table.tomas.id}
