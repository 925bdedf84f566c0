"""An attack in progress: who takes part, which is fixed when it is declared, and how it stands."""

from collections.abc import Iterable
from typing import Literal, Self

from msgspec import Struct

from engine.core.effects import Effect
from engine.core.geometry import within
from engine.core.measuring import (
    CONTACT,
    casualty_order,
    engaged,
    gap,
    in_contact,
    nearest,
    reaches,
)
from engine.core.orders import Answer, SetStanding, quoted
from engine.core.parts import Part
from engine.core.scene import Aim, Blow, Mark
from engine.core.sight import cover_of, sight, walls
from engine.core.state import State
from engine.core.units import Model, Unit
from engine.skirmish.ledger import one_action_only
from engine.skirmish.squads import squad_type, status

Stance = Literal["parry", "counter"]
Mishap = Literal["nothing", "disarm", "stumble", "casualty", "spoil", "disaster", "abort", "built"]


class Plea(Answer, frozen=True, tag="Plea"):
    """A result that somebody puts forward for a Critical Miss."""

    may_be_built = True
    result: Mishap
    story: str = ""
    effects: tuple[Effect, ...] = ()  # of a result that is `built`

    @classmethod
    def built(cls, effects: tuple[Effect, ...], story: str) -> Self:
        return cls("built", story, effects)

    @property
    def name(self) -> str:
        return " and ".join(map(str, self.effects)) or self.result

    def __str__(self) -> str:
        return f"{self.verb} {self.name} {quoted(self.story) if self.story else ''}".rstrip()


class Suggest(Plea, frozen=True, tag="Suggest"):
    verb = "suggest"
    usual_label = "{} (usual)"
    story_title = "Critical Miss"

    def as_standing(self) -> list[SetStanding]:
        return [SetStanding("suggest", "usual")]


class Dispute(Plea, frozen=True, tag="Dispute"):
    verb = "dispute"
    story_title = "Critical Miss"


class AddResult(Plea, frozen=True, tag="AddResult"):
    """Puts a moderator's own result on the ballot. Nobody can type it."""

    verb = "add"
    irrevocable = True


class Clash(Struct, Part, frozen=True, tag="Clash", kw_only=True, omit_defaults=True):
    """Minifigs are given by their numbers within their squad."""

    attacker: int
    defender: int
    attacking: tuple[int, ...]  # the active minifigs
    defending: tuple[int, ...]
    attackers_fall: tuple[int, ...]  # the whole squad, in casualty order
    defenders_fall: tuple[int, ...]
    bonus: int
    stance: Stance = "parry"
    use: tuple[tuple[int, int], ...] = ()  # each minifig that rolled, and its die
    suggestion: Suggest | None = None
    dispute: Dispute | None = None
    addition: AddResult | None = None
    covered: bool = False  # the defenders' cover has taken 1 from the bonus

    @property
    def modifiers(self) -> list[str]:
        """What makes up the bonus, in sentences."""
        stood = ["The attackers stood still, and add 1 to their use dice."]
        cover = ["The defenders are in cover, which takes 1 from the use dice."]
        return stood * (self.bonus + self.covered) + cover * self.covered

    @property
    def fumblers(self) -> list[int]:
        """The minifigs that rolled ones, in casualty order."""
        return [minifig for minifig in self.attackers_fall if (minifig, 1) in self.use]


def clash_of(state: State) -> Clash:
    assert state.pending
    assert isinstance(state.pending.step, Clash)
    return state.pending.step


def declared(state: State, squad: Unit, enemy: Unit) -> Clash:
    moved = status(squad).moved_last_turn if one_action_only(state) else status(squad).moved
    ranged = bool(squad_type(squad).range)
    covered = ranged and _in_cover(state, enemy, squad)
    return Clash(
        attacker=squad.id,
        defender=enemy.id,
        attacking=_numbers(active(state, squad, enemy)),
        defending=_numbers(active(state, enemy, squad)),
        attackers_fall=_numbers(casualty_order(state, squad.models, enemy.models)),
        defenders_fall=_numbers(casualty_order(state, enemy.models, squad.models)),
        bonus=(ranged and not moved) - covered,
        covered=covered,
    )


def _in_cover(state: State, squad: Unit, attackers: Unit) -> bool:
    """Cover is no help against a squad that it touches."""
    if not cover_of(state, squad, attackers.models):
        return False
    return not reaches(walls(state), squad.models, attackers.models, CONTACT)


def active(state: State, squad: Unit, enemy: Unit) -> list[Model]:
    """Engaged with the enemy squad or, if Ranged, with a clear line to a minifig within range."""
    fighting = engaged(state, squad.models, enemy.models)
    return [m for m in squad.models if m in fighting or in_sights(state, squad, m, enemy)]


def in_sights(state: State, squad: Unit, minifig: Model, enemy: Unit) -> list[Model]:
    reach = squad_type(squad).range
    near = [each for each in enemy.models if reach and within(gap(minifig, each), reach)]
    return [each for each in near if sight(state).clear(minifig.at, each.at)]


def armed(squad: Unit, minifigs: Iterable[int]) -> list[int]:
    """Those of the minifigs that are alive and not disarmed, and so roll a die."""
    living = _numbers(squad.models)
    return [each for each in minifigs if each in living and each not in status(squad).disarmed]


def minifigs(squad: Unit, numbers: Iterable[int]) -> list[Model]:
    """The living ones among these, in the order given."""
    living = {model.number: model for model in squad.models}
    return [living[number] for number in numbers if number in living]


def blows(state: State, clash: Clash) -> list[Mark]:
    """Who is attacking whom, for the picture."""
    squad, enemy = state.units[clash.attacker], state.units[clash.defender]
    marks: list[Mark] = [Aim(squad.id, enemy.id)]
    for minifig in minifigs(squad, clash.attacking):
        seen = in_sights(state, squad, minifig, enemy)
        mark = nearest(minifig, seen or enemy.models)
        shot = seen and not in_contact(state, minifig, mark)
        marks.append(Blow(squad.side, minifig.at, mark.at, "shot" if shot else "strike"))
    return marks


def _numbers(models: Iterable[Model]) -> tuple[int, ...]:
    return tuple(model.number for model in models)
