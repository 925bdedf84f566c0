"""The blockade: a tank that is immobile, has no weapons and never explodes."""

from msgspec.structs import replace

from engine.battle.damage.armour import Armoured, Damage, damage_for
from engine.battle.damage.hits import Hit
from engine.battle.losses import Cause
from engine.core.play import Play
from engine.core.prose import count
from engine.core.scene import Burst
from engine.core.table import Blockade


def blockade_damage(total: int) -> Damage:
    damage = damage_for(total, immobile=True, armed=False)
    return "wrecked" if damage == "explodes" else damage


class BlockadeUnderAttack(Armoured):
    def __init__(self, blockade: Blockade) -> None:
        super().__init__("the blockade", blockade.side)
        self.blockade = blockade

    @property
    def destroyed(self) -> bool:
        return "wrecked" in self.damage

    def armour(self, hit: Hit) -> tuple[str, int]:
        return "armour", self.blockade.armour

    def suffer(self, play: Play, total: int, cause: Cause) -> Damage:
        """A wreck stays until `clear_away`, so that the attack's own picture still shows it."""
        damage = blockade_damage(total)
        if damage != "wrecked" and not self.destroyed:
            self.blockade = replace(self.blockade, hits=self.blockade.hits + 1)
            play.update(blockade=self.blockade)
        return damage

    def in_words(self, damage: Damage) -> str:
        return damage if damage == "wrecked" else "no effect"

    def outcome(self) -> str:
        return "wrecked" if self.destroyed else "it holds"

    def report(self) -> str:
        if self.destroyed or not self.damage:
            return ""
        return (
            f"The blockade survives {count(len(self.damage), 'damage roll')}: "
            "it takes a total of 3 or more to wreck it."
        )

    def clear_away(self, play: Play) -> None:
        area = self.blockade.area
        play.update(blockade=None)
        radius = max(area.x1 - area.x0, area.y1 - area.y0) / 2
        play.tell(
            "blockade-wrecked",
            "The blockade is wrecked",
            "the way is open",
            marks=[Burst(area.centre, radius, "impact")],
        )
