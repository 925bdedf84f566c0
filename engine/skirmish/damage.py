"""The last steps of an attack: damage, then the Parry or the Counter-attack."""

from collections.abc import Sequence

from msgspec.structs import replace

from engine.core.dice import chance_of, high_to_low, lined_up
from engine.core.play import Play
from engine.core.prose import count, toll
from engine.core.scene import Die, Roll
from engine.core.sides import Side
from engine.core.state import State
from engine.core.units import Model
from engine.skirmish.clash import Clash, Mishap, armed, blows, minifigs
from engine.skirmish.squads import remove, set_status, squad_type


def needed_to_use(state: State, clash: Clash) -> int:
    """The lowest die that succeeds. A 1 never does, whatever the bonus."""
    return max(squad_type(state.units[clash.attacker]).use - clash.bonus, 2)


def use_roll(state: State, clash: Clash) -> Roll:
    squad, least = state.units[clash.attacker], needed_to_use(state, clash)
    dice = tuple(
        Die(face, "pass" if face >= least else "critical" if face == 1 else "miss")
        for face in high_to_low(face for _, face in clash.use)
    )
    successes = sum(die.verdict == "pass" for die in dice)
    return Roll(
        "Use",
        squad.side,
        dice,
        needs=f"{squad_type(squad).use}+",
        bonus=clash.bonus,
        outcome=count(successes, "success", "successes"),
        expected=len(dice) * chance_of(least),
    )


def after_mishap(use: Roll, mishap: Mishap) -> Roll:
    """The use roll shown again, less the successes that `spoil` or `abort` throws away."""
    lost = {"spoil": min(use.passes, 1), "abort": use.passes}.get(mishap, 0)
    dice = (*(replace(die, verdict="lost") for die in use.dice[:lost]), *use.dice[lost:])
    outcome = count(use.passes - lost, "success", "successes")
    return replace(use.again(), dice=dice, outcome=outcome)


def parry(side: Side, use_rolls: Sequence[int], parry_dice: Sequence[int]) -> Roll:
    """Pair both from high to low; a parry holds if it at least equals its use roll."""
    pairs = zip(high_to_low(use_rolls), high_to_low(parry_dice), strict=True)
    dice = tuple(Die(die, "pass" if die >= use else "miss", against=use) for use, die in pairs)
    saved = sum(die.verdict == "pass" for die in dice)
    return Roll("Parry", side, dice, outcome=f"{saved} saved")


def resolve(play: Play, clash: Clash, mishap: Mishap | None = None) -> None:
    state = play.state
    squad, enemy = state.units[clash.attacker], state.units[clash.defender]
    marks = blows(state, clash)
    use = after_mishap(use_roll(state, clash), mishap) if mishap else use_roll(state, clash)
    successes = [die.face + clash.bonus for die in use.dice if die.verdict == "pass"]

    faces, armour = play.dice(len(successes)), squad_type(enemy).armour
    damage = lined_up(
        "Damage", squad.side, faces, armour, bonus=squad_type(squad).damage, verb="through"
    )
    rolls = [use, damage]
    attacks = successes[: damage.passes]

    kills = len(attacks)
    if clash.stance == "parry":
        rolls.append(parry(enemy.side, attacks, play.dice(len(attacks))))
        kills -= rolls[-1].passes
    fallen = remove(play, minifigs(enemy, clash.defenders_fall)[:kills])
    if clash.stance == "counter":
        struck_back, casualties = _counter_attack(play, clash)
        rolls += struck_back
        fallen += remove(play, casualties)

    play.update(pending=None)
    # Counted from the squads as they were declared, so that no step's dead can be left out.
    killed = len(clash.defenders_fall) - len(play.state.units[enemy.id].models)
    lost = len(clash.attackers_fall) - len(play.state.units[squad.id].models)
    by_mishap = len(clash.attackers_fall) - len(squad.models)
    play.tell(
        "attack",
        f"{squad.title} attacks {enemy.title}",
        _outcome(killed, lost, by_mishap, clash),
        rolls=rolls,
        marks=[*marks, *fallen],
        details=[
            *(clash.modifiers if clash.covered and not clash.defending else ()),
            defence_in_words(state, clash) if mishap is None else "",
            "" if clash.use else "Every attacker was disarmed. The squad is armed again now.",
            *(_losses(play.state, n) for n, fell in ((enemy.id, killed), (squad.id, lost)) if fell),
        ],
    )


def _counter_attack(play: Play, clash: Clash) -> tuple[list[Roll], list[Model]]:
    """Each surviving active defender rolls against its own Use; those who missed fall first."""
    state = play.state
    squad, enemy = state.units[clash.attacker], state.units[clash.defender]
    faces = play.dice(len(armed(enemy, clash.defending)))
    set_status(play, enemy.id, disarmed=())
    rolls = [lined_up("Counter-attack", enemy.side, faces, squad_type(enemy).use, verb="hit")]
    reading = state.scenario.house["counter"]
    if reading == "damage":
        faces, armour = play.dice(rolls[0].passes), squad_type(squad).armour
        bonus = squad_type(enemy).damage
        rolls.append(lined_up("Its damage", enemy.side, faces, armour, bonus=bonus, verb="through"))
    noted = [minifig for minifig, face in clash.use if face < needed_to_use(state, clash)]
    first = [each for each in clash.attackers_fall if each in noted]
    rest = [] if reading == "misses" else [n for n in clash.attackers_fall if n not in noted]
    if reading == "misses":
        rolls[0] = replace(rolls[0], outcome=f"{rolls[0].passes} hit, on those who missed")
    return rolls, minifigs(squad, first + rest)[: rolls[-1].passes]


def _outcome(killed: int, lost: int, by_mishap: int, clash: Clash) -> str:
    if by_mishap:
        share = "to the mishap" if by_mishap == lost else f"({by_mishap} to the mishap)"
        return f"{toll(killed, lost)} {share}"
    if clash.stance == "counter" and (killed or lost):
        return toll(killed, lost)
    return f"kills {killed}" if killed else "nobody falls"


def defence_in_words(state: State, clash: Clash) -> str:
    enemy = state.units[clash.defender]
    if not clash.defending:
        return f"{enemy.title} has nobody who can strike back, so it parries."
    return f"{enemy.title} chose to {'Parry' if clash.stance == 'parry' else 'Counter-attack'}."


def _losses(state: State, number: int) -> str:
    squad = state.units[number]
    if not squad.models:
        return f"{squad.title} is destroyed."
    return f"{squad.title} has {len(squad.models)} of {squad.size} left."
