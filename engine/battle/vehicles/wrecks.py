"""What follows an attack: explosions, passengers scrambling out, and the blockade's fall."""

from engine.battle.attack_profile import attack_profile
from engine.battle.damage.blockade import BlockadeUnderAttack
from engine.battle.damage.harm import Harm
from engine.battle.damage.hits import Hit
from engine.battle.damage.vehicles import Vehicles
from engine.battle.field import Field
from engine.battle.losses import lose
from engine.battle.party import party_of
from engine.battle.vehicles.transports import GETTING_OUT, get_out, passengers_of
from engine.core.dice import plain
from engine.core.geometry import within
from engine.core.measuring import casualty_order, gap
from engine.core.play import Play
from engine.core.profiles import Weapon
from engine.core.prose import count, inches
from engine.core.scene import Aim, Burst, Spotlight
from engine.core.units import Model
from engine.movement.disembarking import plan_disembark

SHRAPNEL = attack_profile(Weapon(name="Explosion", kind="assault", s=3))
BURNING_HOLD = attack_profile(Weapon(name="Explosion", kind="assault", s=4))


def clear_wrecks(play: Play, harm: Harm) -> None:
    for victim in harm.victims.values():
        if isinstance(victim, BlockadeUnderAttack) and victim.destroyed:
            victim.clear_away(play)
        elif isinstance(victim, Vehicles):
            for wreck, exploded in victim.wrecks:
                if exploded:
                    explode(play, wreck)
            if victim.wrecks:
                bail_out(play, *victim.wrecks[-1])


def explode(play: Play, wreck: Model) -> None:
    """A Strength 3 hit on each model within one die of inches."""
    vehicle, reach = play.state.units[wreck.unit], play.die()
    harm = Harm(play, [wreck])
    harm.rolls.append(plain("Reach", vehicle.side, [reach], outcome=inches(reach)))
    caught = 0
    for party in Field(play.state).standing:
        hits = [Hit(wreck.at) for model in party.models if within(gap(model, wreck), reach)]
        harm.hit(party, f"Unit {party.id}", SHRAPNEL, hits)
        caught += len(hits)
    outcome = f"{caught} hit, {count(harm.fallen, 'falls', 'fall')}" if caught else "nobody is near"
    burst = Burst(wreck.at, wreck.radius + reach, "explosion")
    harm.tell("explosion", f"{vehicle.title} explodes", outcome, [burst])
    clear_wrecks(play, harm)


def bail_out(play: Play, wreck: Model, exploded: bool) -> None:
    """When a transport is lost its passengers get out, and those with no room die."""
    transport = play.state.units[wreck.unit]
    party = passengers_of(play.state, transport)
    if transport.models or not party:
        return
    best_first = casualty_order(play.state, party.models, [])[::-1]
    places = plan_disembark(play.state, best_first, wreck, None, GETTING_OUT, must_fit=False)
    get_out(play, party, transport, places)
    trapped = [model for model in party.models if model.key not in places]
    play.place({model.key: wreck.at for model in trapped})  # so that the picture shows them fall
    fallen = lose(play, trapped, "other")
    harm = Harm(play, [wreck])
    for number in dict.fromkeys(party_of(play.state, unit).id for unit, _ in places):
        out = party_of(play.state, number)
        hits = [Hit(wreck.at)] * len(out.models) if exploded else []
        harm.hit(out, "Explosion", BURNING_HOLD, hits)
    dead = len(trapped) + harm.fallen
    harm.tell(
        "transport",
        f"{party.title} bails out of {transport.title}",
        count(dead, "dies", "die") if dead else "all get out",
        [Aim(party.id), Spotlight(wreck.at), *fallen],
        first=[
            f"With no room to get out, {count(len(trapped), 'dies', 'die')}." if trapped else ""
        ],
    )
