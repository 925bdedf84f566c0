"""Models, weapons and positions on the bridge, for the battle's tests to be written in."""

from msgspec.structs import replace

from engine.battle.status import status_of
from engine.core.army import ModelEntry
from engine.core.profiles import Weapon
from engine.core.sides import named
from tests.engine.playing import placed, position

ARMIES = ("iron-oath", "cinder-horde", "ember-watch", "basalt-brood")

SOLDIER = ModelEntry(ws=3, bs=3, s=3, t=3, w=1, i=3, a=1, ld=7)
TROOPER = ModelEntry(ws=4, bs=4, s=4, t=4, w=1, i=4, a=1, ld=8, save=3)
HERO = ModelEntry(ws=3, bs=4, s=3, t=4, w=3, i=4, a=2, ld=9, save=3, invulnerable=4)
# So that a test of one rule need not reckon with cover, or with a turn that east opens.
PLAIN_RULES = {"turns": 7, "first": "west", "parapets": "off"}
TANK = ModelEntry(bs=3, armour=(13, 11, 10))
WALKER = ModelEntry(ws=4, bs=4, s=6, i=4, a=2, armour=(12, 11, 10), base=2)

RIFLE = Weapon(name="Rifle", kind="rapid", range=24, s=4, ap=5)
CARBINE = Weapon(name="Carbine", kind="assault", range=18, s=4)
PISTOL = Weapon(name="Pistol", kind="pistol", range=12, s=4)
LANCE = Weapon(name="Lance", kind="heavy", range=48, s=9, ap=2)
MELTA = Weapon(name="Melta", kind="assault", range=12, s=8, ap=1, traits=("melta",))
MORTAR = Weapon(name="Mortar", kind="heavy", range=48, s=5, traits=("blast",))
FLAMER = Weapon(name="Flamer", kind="assault", s=5, traits=("flame",))
SWORD = Weapon(name="Sword", kind="melee", traits=("power",))
FIST = Weapon(name="Fist", kind="melee", traits=("fist",))


def unit(number, *at, of=SOLDIER, traits="", weapons=(), entry=None, **numbers):
    """Like models, one at each point. `numbers` change their profile."""
    model = replace(of, **{"count": len(at), "weapons": tuple(weapons)} | numbers)
    return mixed(number, at, [model], traits, **entry or {})


def mixed(number, at, models, traits="", **entry):
    return placed(
        number, at, name="Unit", model=tuple(models), traits=tuple(traits.split()), **entry
    )


def troopers(number, *at, **changes):
    return unit(number, *at, of=TROOPER, **changes)


def hero(number, *at, joins=None, traits="", **changes):
    changes = {"count": 1} | changes
    return unit(
        number, *at, of=HERO, traits=f"character {traits}", entry={"joins": joins}, **changes
    )


def tank(number, *at, facing=None, **changes):
    return unit(number, *at, of=TANK, traits="tank", entry={"facing": facing}, **changes)


def walker(number, *at, **changes):
    return unit(number, *at, of=WALKER, traits="walker", **changes)


def transport(number, at, capacity=10, **changes):
    return unit(
        number, at, of=TANK, traits="tank transport", entry={"capacity": capacity}, **changes
    )


def passengers(number, rides, count=2, **changes):
    return unit(number, entry={"rides": rides}, count=count, **changes)


def row(count, x, y=18, step=1.2):
    """Points eastward from the first."""
    return [(x + step * index, y) for index in range(count)]


def block(count, x, y=18, wide=3):
    """Ranks that face west, each filled from its middle."""
    files = sorted(range(-(wide // 2), wide - wide // 2), key=abs)
    return [(x + 1.2 * (n // wide), y + 1.2 * files[n % wide]) for n in range(count)]


def battle(*units, house=None, **changes):
    """Cross the Bridge, with a model of each side in a far corner so that the game goes on."""
    house = PLAIN_RULES | (house or {})
    bystanders = (unit(9, (2, 2), traits="scoring"), unit(19, (82, 34)))
    return position(*units, *bystanders, scenario="cross-the-bridge", house=house, **changes)


def open_battle(*units, **changes):
    return battle(*units, blockade=None, **changes)


def status(game, number):
    return status_of(game.state.units[number])


def conditions(game, number):
    return status(game, number).conditions()


def wounds(game, number, model=1):
    return game.state.model((number, model)).wounds


def scenes(game, kind):
    return [event.scene for event in game.events if event.scene.kind == kind]


def marks(scene, kind):
    return [mark for mark in scene.marks if isinstance(mark, kind)]


def text(game):
    return named(
        " ".join(
            line
            for event in game.events
            for line in (event.scene.headline, event.scene.outcome, *event.details)
        )
    )
