"""A model as a sprite: its base, its figure, and what is left of it when it has gone."""

from functools import lru_cache

from engine.core.scene import Figure, Kit
from engine.core.sides import Side
from render.art.figures import ON_FOOT, VEHICLES, wings
from render.art.livery import LIVERIES, Livery
from render.paint.canvas import Depiction, Pixel, Sprite
from render.paint.palette import GOLD, INK, RED, SLATE, WHITE, Colour, looked_up, mix, wash
from render.paint.sketch import Sketch, arc

# On a smaller base a figure is a smudge, and the bare base reads better.
SMALLEST_FIGURE = 19
FACINGS = 24
DIMMING = 0.36
PLAIN = Kit()
WINGSPAN = 1.7


def model(
    figure: Figure, side: Side, across: int, facing: float, kit: Kit = PLAIN, *, dim: bool = False
) -> Sprite:
    """A model on a base so many pixels across. A bystander is dim."""
    if figure in VEHICLES:
        return _vehicle(figure, side, across, round(facing * FACINGS / 360) % FACINGS, kit, dim)
    looks_west = facing % 360 > 180 if facing % 180 else side == "east"
    return _on_foot(figure, side, across, looks_west, kit.flies, dim)


@lru_cache(maxsize=232)
def _on_foot(
    figure: Figure, side: Side, across: int, looks_west: bool, flies: bool, dim: bool
) -> Sprite:
    if dim:
        return _dimmed(_on_foot(figure, side, across, looks_west, flies, False))
    livery, sketch = LIVERIES[side], _sheet(across, WINGSPAN if flies else 1.26)
    if flies:
        wings(sketch, livery)
    _base(sketch, livery, across, GOLD if figure == "character" else livery.rim)
    if across >= SMALLEST_FIGURE:
        # A small figure leaves more of its base bare, since that is what tells its side.
        sketch.pose(mirror=looks_west, size=0.9 if across > 50 else 0.8)
        ON_FOOT[figure](sketch, livery)
    return sketch.sprite(Depiction("model", f"{side} {figure}", across))


@lru_cache(maxsize=96)
def _vehicle(figure: Figure, side: Side, across: int, facing: int, kit: Kit, dim: bool) -> Sprite:
    """Only one quarter of the facings are drawn, since turning a sprite is far quicker."""
    quarters, rest = divmod(facing, FACINGS // 4)
    hull, turn = _hull(figure, side, across, rest, kit), -90 * quarters
    sprite = Sprite(hull.indices.rotate(turn), hull.mask.rotate(turn), hull.subject)
    return _dimmed(sprite) if dim else sprite


@lru_cache(maxsize=128)
def _hull(figure: Figure, side: Side, across: int, facing: int, kit: Kit) -> Sprite:
    margin = WINGSPAN if kit.flies else 1.1 if figure == "tank" else 1.26
    livery, sketch = LIVERIES[side], _sheet(across, margin)
    if kit.flies:
        sketch.pose(turn=facing * 360 / FACINGS, size=0.8)
        wings(sketch, livery)
        sketch.pose()
    if figure != "tank":
        _base(sketch, livery, across, livery.rim)
    sketch.pose(turn=facing * 360 / FACINGS - 90)
    VEHICLES[figure](sketch, livery, kit)
    return sketch.sprite(Depiction("model", f"{side} {figure}", across))


@lru_cache(maxsize=48)
def pip(side: Side, across: int, tint: Colour, flies: bool) -> Sprite:
    """A model too small for a figure: its unit's tint, round a spot of its side's colour."""
    livery, sketch = LIVERIES[side], _sheet(across, WINGSPAN if flies else 1.26)
    if flies:
        wings(sketch, livery)
    sketch.shape(livery.footprint(1), tint, edged=False)
    sketch.shape(livery.footprint(0.36 + 2 / across), INK, edged=False)
    sketch.shape(livery.footprint(0.36), livery.base, edged=False)
    return sketch.sprite(Depiction("model", f"{side} pip", across))


@lru_cache(maxsize=32)
def counter(side: Side, across: int, tint: Colour) -> Sprite:
    """A blank for a unit's number: its unit's tint, in its side's shape."""
    livery, sketch = LIVERIES[side], _sheet(across, 1.1)
    sketch.shape(livery.footprint(1.06), INK, edged=False)
    sketch.shape(livery.footprint(1.06 - 3 / across), tint, edged=False)
    return sketch.sprite(Depiction("effect", "counter", across))


def outline_width(across: int) -> int:
    return min(4 + across // 16, 7)


@lru_cache(maxsize=176)
def outline(tank: bool, side: Side, across: int, tint: Colour) -> Sprite:
    """A band of a unit's tint to go round a base. A tank's is the ring that shows its base."""
    band, pixel = outline_width(across), 2 / across
    sketch = _sheet(across, 1 + (band + 3) * pixel)
    if tank:
        for colour, width in ((INK, band + 3.0), (tint, band)):
            sketch.line(arc((0, 0), 1, steps=40), colour, width * pixel, edged=False)
    else:
        for colour, width in ((INK, band + 1.5), (tint, band)):
            sketch.shape(LIVERIES[side].footprint(1 + width * pixel), colour, edged=False)
    return sketch.sprite(Depiction("effect", f"outline {tint}", across))


@lru_cache(maxsize=32)
def load(side: Side, across: int, tint: Colour) -> Sprite:
    """The passengers in a transport's bay, in their own tint."""
    sketch = _sheet(across, 0.6)
    for place in arc((0, 0), 0.19, 45, 315, 3):
        sketch.disc(place, 0.15, tint)
        sketch.disc(place, 0.07, LIVERIES[side].base, edged=False)
    return sketch.sprite(Depiction("effect", "load", across))


@lru_cache(maxsize=64)
def ghost(tank: bool, side: Side, across: int) -> Sprite:
    """Where a model stood before it moved."""
    livery, sketch = LIVERIES[side], _sheet(across, 1.1)
    outline = _footprint(tank, side, 1 - 4 / across)
    sketch.line([*outline, outline[0]], livery.trim, 6 / across, edged=False)
    return sketch.sprite(Depiction("effect", "ghost", across))


@lru_cache(maxsize=48)
def halo(tank: bool, side: Side, across: int, colour: Colour) -> Sprite:
    """A glow to go under a model that has a part in the event."""
    reach = 1 + (7 + outline_width(across) * (1 if tank else 2)) / across
    sketch = _sheet(across, reach + 8 / across)
    outline = _footprint(tank, side, reach)
    sketch.line([*outline, outline[0]], colour, 11 / across, edged=False)
    return sketch.sprite(Depiction("effect", "halo", across))


def fallen(figure: Figure, side: Side, across: int) -> Sprite:
    """A casualty: a dark base, or a vehicle's dark hull, crossed out."""
    return _fallen(figure if figure in VEHICLES else None, side, across)


@lru_cache(maxsize=32)
def _fallen(vehicle: Figure | None, side: Side, across: int) -> Sprite:
    livery, sketch = LIVERIES[side], _sheet(across, 1.26)
    dark = livery._replace(
        base=mix(livery.base, INK, 0.7),
        rim=mix(livery.rim, INK, 0.5),
        coat=SLATE,
        trim=SLATE,
        shade=SLATE,
    )
    if vehicle:
        sketch.pose(turn=20)
        VEHICLES[vehicle](sketch, dark, PLAIN)
        sketch.pose()
    else:
        _base(sketch, dark, across, dark.rim)
    arm, width = (0.6, 0.3) if across < 70 else (0.45, 0.16)
    for colour, thickness, edged in ((WHITE, width + 5 / across, True), (RED, width, False)):
        cross = [(-arm, -arm), (arm, arm), (0, 0), (-arm, arm), (arm, -arm)]
        sketch.line(cross, colour, thickness, edged=edged)
    return sketch.sprite(Depiction("effect", "fallen", across))


def _footprint(tank: bool, side: Side, radius: float) -> list[Pixel]:
    return arc((0, 0), radius, steps=48) if tank else LIVERIES[side].footprint(radius)


def _dimmed(sprite: Sprite) -> Sprite:
    return Sprite(looked_up(sprite.indices, wash(INK, DIMMING)), sprite.mask, sprite.subject)


def _sheet(across: int, margin: float) -> Sketch:
    size = 2 * round(across * margin / 2) + 4
    return Sketch(size, size, across / 2, outline=max(0.018, min(2 / across, 0.045)))


def _base(sketch: Sketch, livery: Livery, across: int, rim: Colour) -> None:
    pixel = 2 / across
    sketch.pose(shift=(0.02, min(0.1, 2.5 * pixel)))
    sketch.shape(livery.footprint(1), INK, edged=False)
    sketch.pose()
    sketch.shape(livery.footprint(1), INK, edged=False)
    sketch.shape(livery.footprint(1 - pixel * 0.7), rim, edged=False)
    sketch.shape(livery.footprint(1 - pixel - max(0.09, pixel * 1.3)), livery.base, edged=False)
