"""Plays the games that a release stores, by commands, files and taps alone.

Games that are not given dice roll their own, so that their records can be verified.
"""

import json
from unittest.mock import patch

from simcord import UserHandle

from tests.bot.harness import ALL_MISS, HOUR, said
from tests.bot.upgrade.reading import likely_order

SOLDIER = "ws = 3, bs = 3, s = 3, t = 3, w = 1, i = 3, a = 1, ld = 7"
RIFLE = '{ name = "Rifle", kind = "rapid", range = 24, s = 4, ap = 5 }'
CANNON = '{ name = "Cannon", kind = "heavy", range = 24, s = 10, ap = 2, shots = 3 }'
FLAME = '{ name = "Torch", kind = "assault", s = 4, traits = ["flame"] }'
TWO_ONES, ONE_ONE = "1 1 2 2 2 2  6 1", "1 2 2 2 2 2"
EVERY_ORDER = (
    "move 2 east 2 block; run 2 C3 loose; advance 3,4 toward 12 line;"
    "join 6 5; leave 6; embark 5 7;"
    "disembark 5 north 1; attack 5 12; charge 8 12; runover 7 blockade; shunt 8 12 north 2;"
    "standing defence counter 2; deploy 2 3,4 column; deploy auto; parry; counter;"
    'suggest stumble "a loose brick"; accept; dispute nothing "a feint"; rule roll; fling east 3;'
    "regroup; fight; queue clear; draw; end; resign"
)
ARMY = f"""format = 1
name = "Night Wätch"
about = "A captain, his wardens and their cart."
rules = "battle"
extra_points = 15
[[unit]]
name = "Captain"
points = 90
traits = ["character"]
joins = 2
[[unit.model]]
name = "Old hand"
ws = 5
bs = 4
s = 4
t = 4
w = 3
i = 5
a = 3
ld = 10
save = 3
invulnerable = 4
move = 7
base = 1.5
weapons = [{{ name = "Axe", kind = "melee", traits = ["power"] }}]
[[unit]]
name = "Wardens"
points = 120
traits = ["scoring", "fearless"]
rides = 3
model = [{{ count = 4, {SOLDIER}, save = 4, weapons = [{RIFLE}] }}]
[[unit]]
name = "Cart"
points = 55
traits = ["tank", "transport"]
capacity = 8
model = [{{ bs = 4, armour = [11, 11, 10], weapons = [{CANNON}] }}]
"""
SCENARIO = """format = 1
name = "Ford"
about = "Brick Bridge the other way about."
extends = "brick-bridge"
deploys_first = "west"
victory = { kind = "crossing", attacker = "east" }
house = { turns = 6, counter = "misses" }
"""


def unit(number, at, keys):
    side = "west" if number <= 10 else "east"
    places = f", at = {json.dumps(at)}" if at else ""
    return f'{{ id = {number}, side = "{side}"{places}, {keys} }}'


def squad(number, kind, x, y):
    back = -1.1 if number <= 10 else 1.1
    at = [(round(x + rank * back, 1), y + file) for rank in (0, 1) for file in (0, -1.1, 1.1)]
    return unit(number, at, f'type = "{kind}"')


def troops(number, at, *traits, weapon="", more=""):
    model = f"{{ count = {len(at) or 2}, {SOLDIER}, weapons = [{weapon}] }}"
    return unit(number, at, f'name = "Troops", traits = {list(traits)}, model = [{model}]{more}')


def tank(number, at, *traits):
    model = f"{{ bs = 3, armour = [11, 11, 10], weapons = [{CANNON}, {RIFLE}] }}"
    keys = f'name = "Tank", facing = 90, traits = {["tank", *traits]}, model = [{model}]'
    return unit(number, [at], keys)


def file(x, y, size):
    return [(x, y + 1.25 * place) for place in range(size)]


CLASH = (
    *(squad(1, "melee", 17.5, 12), squad(2, "melee", 17.5, 20), squad(3, "tank", 5, 4)),
    *(squad(11, "ranged", 18.6, 12), squad(12, "ranged", 18.6, 20), squad(13, "melee", 30, 4)),
)
HOME = (troops(10, [(2, 2)], "scoring"), troops(20, [(82, 34)]))
SHUNTERS = (troops(1, [(30, 18), (28, 18), (26, 18)]), troops(11, [(33, 18)]))


class Stage:
    def __init__(self, table):
        self.table, self.games = table, {}
        self.mara, self.tomas = table.mara, table.tomas

    async def command(self, member, name, /, **options):
        answer = await member.slash(self.table.here or self.table.channel, name, **options)
        assert "⚠️" not in said(answer), said(answer)
        return answer

    async def keep(self, shelf, text):
        await self.command(self.mara, f"{shelf} import", file=(f"{shelf}.toml", text.encode()))

    async def challenge(self, name, **options):
        self.games[name] = self.table.games + 1
        return await self.table.challenge(**options)

    async def start(self, name, **options):
        self.games[name] = self.table.games + 1
        await self.table.start(**options)

    async def position(self, name, base, units, more="", **options):
        listed = ",\n".join(units)
        head = f'format = 1\nname = "Position"\nextends = "{base}"\n{more}\n'
        await self.keep("scenario", f"{head}unit = [\n{listed}\n]\n")
        await self.start(name, scenario="Position", **options)

    async def order(self, member, text, dice=None):
        if dice:
            self.table.roll(dice)
        await self.command(member, "orders", text=text)

    async def play(self, until):
        while (state := await self.table.state()).waiting and not until(state):
            await self.order(self.seated(state.waiting.who), likely_order(state))

    def seated(self, side):
        return self.mara if side == "west" else self.tomas


async def with_their_own_dice(stage):
    table, mara, tomas = stage.table, stage.mara, stage.tomas
    await stage.start("may be claimed", clock="1h")
    for _ in range(3):
        await table.wait(HOUR)
        await stage.order(tomas, "end" if (await table.state()).turn else "deploy auto")

    await stage.command(table.host, "setup", moderator_role=table.moderators, clock="3d", vote="2d")
    await stage.command(table.host, "setup", games_channel=table.channel, house="actions=both")
    await stage.command(table.sam, "standing", defence="counter", fling="ask", default=True)
    await stage.keep("army", ARMY)
    await stage.keep("scenario", SCENARIO)

    await stage.start("finished skirmish", house="turns=4", quick=True)
    await stage.play(lambda state: state.turn)
    await stage.order(mara, "move 1 north")
    await stage.command(mara, "undo")
    await stage.play(lambda state: False)
    sides = (
        *(troops(1, file(40, 14, 4), "scoring", weapon=RIFLE), tank(2, (38, 21))),
        *(troops(11, file(52, 14, 4), weapon=RIFLE), troops(12, file(62, 20, 3))),
    )
    await stage.position("finished battle", "cross-the-bridge", sides, quick=True)
    await stage.play(lambda state: False)

    await stage.start("skirmish deploying", house="counter=damage actions=either turns=6")
    await stage.order(mara, "deploy 1 A2 line")
    await stage.start("battle deploying", scenario="cross-the-bridge")
    await stage.start("battle", scenario="cross-the-bridge", army="basalt-brood", quick=True)
    await stage.play(lambda state: state.turn and state.side == "east")
    await stage.start("big armies", scenario="big-armies", quick=True)
    await stage.play(lambda state: state.turn)
    await stage.order(mara, "move 1 east")
    await stage.start("brick bridge", scenario="brick-bridge", quick=True)
    await stage.play(lambda state: state.turn == 2)

    await stage.start("paused", scenario="ford", clock="none")
    await stage.command(table.ines, "referee replace", side="west", player=table.sam)
    await stage.command(table.ines, "referee pause")
    await stage.challenge("open skirmish", opponent=None)
    await stage.challenge("open battle", scenario="cross-the-bridge")
    await stage.challenge("open, own army", scenario="cross-the-bridge", army="night wätch")
    await tomas.click(await stage.challenge("declined"), label="Decline")


async def at_each_decision(stage):
    mara, tomas = stage.mara, stage.tomas
    await stage.position(
        "defence", "skirmish", CLASH, "victory = { kind = 'survivors', centre = 5 }"
    )
    await stage.order(tomas, "standing suggest usual; standing defence counter 12")
    await stage.order(mara, "standing accept all; attack 1 11; move 3 east 2; end")
    await stage.position("suggestion", "skirmish", CLASH)
    await stage.order(mara, "move 3 east; attack 1 11")
    await stage.order(tomas, "counter", TWO_ONES)
    await stage.position("response", "skirmish", CLASH)
    await to_a_response(stage)
    await stage.position("ruling", "skirmish", CLASH)
    await to_a_response(stage)
    await stage.order(mara, 'dispute nothing "a feint"')
    await stage.table.ines.react(stage.table.last, "⚔️")

    others = (
        *(troops(2, [(8, 14)]), troops(3, [(4, 20)]), troops(4, [(4, 24)])),
        *(troops(5, [(20, 21)], weapon=RIFLE), troops(6, [(21.5, 21)], "character")),
        *(tank(7, (17, 21), "transport"), troops(8, [(36, 21)]), troops(12, [(40, 21)])),
    )
    await stage.position("fling", "cross-the-bridge", (*SHUNTERS, *others, *HOME))
    await stage.order(tomas, "standing fling ask; standing split fight")
    await stage.order(mara, f"shunt 1 11 south 3; {EVERY_ORDER}", "4  1 2")
    await stage.position("split", "cross-the-bridge", (*SHUNTERS, *HOME))
    await stage.order(tomas, "standing fling north")
    await stage.order(mara, "shunt 1 11", "4  1 2  1 1 1 1 1 1")


async def to_a_response(stage):
    await stage.order(stage.mara, "attack 1 11")
    await stage.order(stage.tomas, "parry", TWO_ONES)
    await stage.order(stage.tomas, 'suggest casualty "a friendly swing"')


async def in_mid_turn(stage):
    table, mara, tomas = stage.table, stage.mara, stage.tomas
    await stage.position("mishaps", "skirmish", CLASH)
    await stage.order(mara, "move 3 east; attack 1 11")
    await stage.order(tomas, "parry; suggest stumble", ONE_ONE)
    await stage.order(mara, "accept; attack 2 12")
    await stage.order(tomas, "parry; suggest disarm", ONE_ONE)
    await stage.order(mara, "dispute nothing")
    await table.ines.react(table.last, "🛡️")
    await table.wait(HOUR / 6)
    await stage.order(mara, "end")
    await stage.order(tomas, "attack 11 1")
    await stage.order(mara, "parry; suggest stumble", ONE_ONE + " 1" * 12)
    await stage.order(tomas, "accept; draw; move 13 west 2")
    await stage.command(mara, "away", days=2)

    units = (
        *SHUNTERS,
        *(tank(2, (64, 4)), troops(12, [(74, 4)], weapon=CANNON), tank(13, (64, 11))),
        *(
            troops(3, file(66, 28, 4), "scoring", weapon=RIFLE),
            troops(14, [(76, 30)], weapon=RIFLE),
        ),
        *(tank(4, (6, 30), "transport"), troops(5, [], more=", rides = 4")),
        *(troops(6, [(20, 13)], weapon=CANNON), troops(15, [(23, 13), (24.5, 13), (26, 13)])),
        *(tank(7, (36, 21.5)), troops(16, [(41, 21.5)]), troops(8, [(42, 14)], weapon=CANNON)),
        troops(9, [(3.5, 2)], "character", more=", joins = 10"),
        *(tank(17, (80, 20), "transport"), troops(18, [], more=", rides = 17")),
        *(troops(19, [(70, 20)], weapon=RIFLE), *HOME),
    )
    await stage.position("mid-turn", "cross-the-bridge", units, 'turn = 2\nside = "east"')
    await stage.order(tomas, "standing fling north; attack 12 2", "6 6 6  6 6 6  2 3 4")
    await stage.order(tomas, "attack 14 3", "6 6  6 1")
    await stage.order(tomas, "end", "6 6  1 1  6 6  1 1")
    await stage.order(mara, "shunt 1 11", "4  1 2  1 1 1 1 1 1")
    await stage.order(mara, "regroup; shunt 6 15", "4  6 1  1 1 1 1")
    await stage.order(mara, "runover 7 16", "2  6 6")
    await stage.order(mara, "attack 8 blockade", "6 1 1  6  1")
    await stage.order(mara, "advance 10 south", "3")
    await stage.order(mara, "move 4 north 4; disembark 5 east")

    units = (
        *(troops(1, file(36, 14, 3), weapon=RIFLE), troops(11, file(45, 14, 3))),
        *(troops(12, file(41, 13.5, 4)), troops(2, file(38, 21, 2), weapon=CANNON)),
        *(tank(13, (43, 21.5)), troops(14, file(30, 20, 2)), *HOME),
        troops(3, [(25, 20)], weapon=FLAME),
    )
    await stage.position("volley", "cross-the-bridge", units)
    await stage.order(mara, "attack 3 14", "1 1")
    await stage.order(mara, "attack 2 13", "6 1 1 1 1 1  6  2")


async def with_posts_waiting(stage):
    """Discord fails, and then the bot stops. Nothing is sent after this."""
    table, mara, tomas = stage.table, stage.mara, stage.tomas
    await table.host.slash(table.news, "follow")
    table.env.inject_error("POST", "*/crosspost", status=403, times=None)
    threads = {}
    for name in ("ballot waits", "whisper waits", "result waits", "defence waits"):
        await stage.position(name, "skirmish", CLASH)
        threads[name] = table.here
    await table.host.slash(table.stands, "follow", game=str(table.games), posts="events")
    computer = UserHandle(table.env, table.env.backend.bot_user)
    await stage.start("computer to move", opponent=computer, level="veteran", side="east")
    computers = table.here
    invitation = await stage.challenge("thread waits", scenario="ford")

    with (
        patch.object(table.bot.deliveries, "wake", lambda _: None),
        patch.object(table.bot.computer, "wake", lambda _: None),
    ):
        table.here = computers
        await stage.order(mara, "deploy auto")
        table.here = threads["ballot waits"]
        await to_a_response(stage)
        await stage.order(mara, 'dispute spoil "a near thing"')
        table.here = threads["whisper waits"]
        await stage.order(mara, "attack 1 11; attack 3 13")
        await stage.order(tomas, "parry", ALL_MISS)
        await stage.command(table.ines, "referee pause")
        table.here = threads["result waits"]
        await stage.order(mara, "end")
        await stage.order(tomas, "resign")
        table.here = threads["defence waits"]
        await stage.order(mara, "end")
        await stage.order(tomas, "draw; attack 11 1")
        await tomas.click(invitation, label="Accept")
        await stage.challenge("challenge waits")
