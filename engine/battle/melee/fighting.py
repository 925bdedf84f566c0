"""The fights at the end of a turn: from the highest Initiative down, equals at once."""

from collections.abc import Sequence
from itertools import compress

from engine.battle.attack_profile import AttackProfile
from engine.battle.charging import engaged_with
from engine.battle.damage.harm import Harm
from engine.battle.damage.hits import rolls_of, throw_all
from engine.battle.field import Field
from engine.battle.losses import count_shunted
from engine.battle.melee.rout import Locks, close_in, shake_losers
from engine.battle.melee.strikes import Strike, strikes_of
from engine.battle.party import Foe, Party, discs_of, is_tank, target_for, title_of
from engine.battle.status import mark
from engine.battle.vehicles.wrecks import clear_wrecks
from engine.core.orders import Target
from engine.core.play import Play
from engine.core.prose import count, listed
from engine.core.scene import Aim, Blow, Mark
from engine.core.sides import SIDES, Side, other, player
from engine.core.special_rules import HATRED

Contacts = dict[Party, list[Foe]]


def fight_all(play: Play) -> None:
    for units in _fights(Field(play.state)):
        _fight(play, units)


def note_who_fought(play: Play) -> None:
    """Hatred is spent in a fight's first round, and comes back once its bearer is out of it."""
    if not any(m.profile.has(HATRED) for unit in play.state.living() for m in unit.models):
        return
    field = Field(play.state)
    for party in field.parties.values():
        fought = bool(party.discs and field.touching(party))
        if fought != party.status.fought:
            mark(play, party.id, fought=fought)


def _fights(field: Field) -> list[set[int]]:
    """Units that contact links make one fight, and the blockade links all who touch it."""
    fights: list[set[int]] = []
    sappers = [
        p for p in field.standing if not all(isinstance(f, Party) for f in field.touching(p))
    ]
    for first in field.standing:
        if field.touching(first) and not any(first.id in fight for fight in fights):
            linked = [first]
            for party in linked:
                foes = [*field.touching(party), *(sappers if party in sappers else ())]
                linked += [foe for foe in foes if isinstance(foe, Party) and foe not in linked]
            fights.append({member.id for party in linked for member in party.members})
    return fights


def _fight(play: Play, units: set[int]) -> None:
    field, side = Field(play.state), play.state.side
    parties = sorted((p for p in field.standing if p.id in units), key=lambda p: p.side != side)
    contacts = {
        party: [f for f in field.touching(party) if not isinstance(f, Party) or f.id in units]
        for party in parties
    }
    harm = Harm(play, [model for party in parties for model in party.models], "fight")
    strikes = [
        strike
        for party, foes in contacts.items()
        for strike in strikes_of(
            party, [(f, engaged_with(field.state, party, f)) for f in foes], harm.victim
        )
        if strike.attacks
    ]
    locks: Locks = {
        member.id: {each.id for foe in enemies for each in foe.members}
        for party in parties
        if (enemies := [foe for foe in field.locked_with(party) if foe.id in units])
        for member in party.members
    }
    if not strikes and not locks:
        return

    marks: list[Mark] = [
        Aim(party.id, target_for(foe)) for party, foes in contacts.items() for foe in foes
    ]
    for initiative in sorted({strike.initiative for strike in strikes}, reverse=True):
        step = [
            strike.afresh(now, victim)
            for strike in strikes
            if strike.initiative == initiative
            and (now := play.state.model(strike.model.key))
            and not (victim := harm.victim(strike.foe)).destroyed
        ]
        marks += [
            Blow(s.party.side, s.model.at, discs_of(s.foe, s.model)[0].at, "strike") for s in step
        ]
        _strike_at_once(play, harm, step, contacts)

    shunted = count_shunted(play, [party for party in parties if party.id in locks])
    lost = {
        each: shunted[each] + sum(v.wounds_lost for v in harm.victims.values() if v.side == each)
        for each in SIDES
    }
    if locks:
        harm.tell("fight", _headline(contacts, side), _score(lost), marks, last=_tally(shunted))
    else:
        outcome = ", ".join(victim.outcome() for victim in harm.victims.values())
        harm.tell("fight", _headline(contacts, strikes[0].party.side), outcome, marks)
    clear_wrecks(play, harm)
    shake_losers(play, locks, lost)
    close_in(play, locks)


def _strike_at_once(play: Play, harm: Harm, strikes: Sequence[Strike], contacts: Contacts) -> None:
    """The side whose turn it is rolls first, but those whom it kills still strike."""
    batches: dict[tuple[int, Target, AttackProfile], list[Strike]] = {}
    for strike in strikes:
        key = (strike.party.id, target_for(strike.foe), strike.attack)
        batches.setdefault(key, []).append(strike)
    for (unit, target, attack), batch in batches.items():
        label = f"{attack.name} of #{unit}"
        if len(contacts[batch[0].party]) > 1:
            label += " on the blockade" if target == "blockade" else f" on #{target}"
        if words := dict.fromkeys(word for strike in batch for word in strike.words):
            label += f" ({', '.join(words)})"
        thrown = throw_all(play, ((strike.to_hit, strike.attacks) for strike in batch))
        harm.rolls += rolls_of("hit", label, batch[0].party.side, thrown)
        blows = (strike.hit for strike in batch for _ in range(strike.attacks))
        harm.hit(batch[0].foe, label, attack, list(compress(blows, (t.passes for t in thrown))))


def _headline(contacts: Contacts, side: Side) -> str:
    """A tank strikes no blow, so it is never said to fight."""
    ours = [each for each, foes in contacts.items() if each.side == side and foes and not each.tank]
    theirs = {target_for(foe): foe for party in ours for foe in contacts[party]}
    verb = "strike" if all(map(is_tank, theirs.values())) else "fight"
    if len(ours) + len(theirs) > 2:
        enemies = listed("the blockade" if each == "blockade" else f"#{each}" for each in theirs)
        if len(ours) > 1:
            return f"Units {listed(f'#{party.id}' for party in ours)} {verb} {enemies}"
        return f"{ours[0].title} {verb}s {enemies}"
    return f"{ours[0].title} {verb}s {title_of(*theirs.values())}"


def _score(lost: dict[Side, int]) -> str:
    loser = max(SIDES, key=lost.__getitem__)
    wounds = count(lost[loser], "wound")
    if lost["west"] == lost["east"]:
        return f"level at {wounds} each"
    return f"this fight goes to {player(other(loser))}, by {wounds} to {lost[other(loser)]}"


def _tally(shunted: dict[Side, int]) -> list[str]:
    return [
        f"{count(deaths, 'death')} by shunting {'count' if deaths > 1 else 'counts'} "
        f"against {player(side)}."
        for side, deaths in shunted.items()
        if deaths
    ]
