"""One attack's hits, from the first roll to wound to the last wreck."""

from collections.abc import Iterable, Sequence

from engine.battle.attack_profile import AttackProfile
from engine.battle.damage.blockade import BlockadeUnderAttack
from engine.battle.damage.hits import Hit
from engine.battle.damage.vehicles import Vehicles
from engine.battle.damage.wounds import Troops
from engine.battle.losses import Cause
from engine.battle.party import Foe, Party, target_for
from engine.core.orders import Target
from engine.core.play import Play
from engine.core.scene import Kind, Mark, Roll
from engine.core.sight import cover_of
from engine.core.state import State
from engine.core.units import Model

# A unit or the blockade, for as long as one attack on it lasts.
Victim = Troops | Vehicles | BlockadeUnderAttack


def victim_of(state: State, foe: Foe, attackers: Sequence[Model], *, shot: bool = False) -> Victim:
    """Its casualty order is fixed from this moment, and so is its cover if it is `shot` at."""
    if not isinstance(foe, Party):
        return BlockadeUnderAttack(foe)
    cover = cover_of(state, foe.unit, attackers) if shot else None
    return (Vehicles if foe.vehicle else Troops)(state, foe, attackers, cover, shot=shot)


class Harm:
    def __init__(
        self, play: Play, attackers: Sequence[Model], cause: Cause = "other", *, shot: bool = False
    ) -> None:
        self.victims: dict[Target, Victim] = {}
        self.rolls: list[Roll] = []
        self._play, self._began, self._attackers = play, play.state, attackers
        self._cause: Cause = cause
        self._shot = shot

    @property
    def fallen(self) -> int:
        return sum(len(victim.fallen) for victim in self.victims.values())

    def victim(self, foe: Foe) -> Victim:
        target = target_for(foe)
        if target not in self.victims:
            units = self._began.units
            enemies = [m for m in self._attackers if units[m.unit].side != foe.side]
            self.victims[target] = victim_of(
                self._began, foe, enemies or self._attackers, shot=self._shot
            )
        return self.victims[target]

    def hit(self, foe: Foe, label: str, attack: AttackProfile, hits: Sequence[Hit]) -> None:
        if hits:
            self.rolls += self.victim(foe).take(self._play, label, attack, hits, self._cause)

    def tell(
        self,
        kind: Kind,
        headline: str,
        outcome: str,
        marks: Iterable[Mark],
        *,
        first: Iterable[str] = (),
        last: Iterable[str] = (),
    ) -> None:
        """`first` and `last` are said before and after what each victim lost.

        An attack that struck the blockade and nothing else is the blockade's event.
        """
        victims = list(self.victims.values())
        if len(victims) == 1 and isinstance(victims[0], BlockadeUnderAttack) and victims[0].struck:
            kind = "blockade-hit"
        reports = [victim.report() for victim in victims]
        if len(reports) == 1 and reports[0].endswith(f" is {outcome}."):  # the headline says so
            reports = []
        self._play.tell(
            kind,
            headline,
            outcome,
            rolls=self.rolls,
            marks=[*marks, *(fallen for victim in victims for fallen in victim.fallen)],
            details=[*first, *reports, *last],
        )
