"""What a profile is, by its characteristics, and whether the roster is for a game that we play."""

from engine.content.roster.tree import Profile, Roster
from engine.core.prose import listed
from engine.core.refusals import BadSetup

CLASSIC = ("WS", "BS", "S", "T", "W", "I", "A", "Ld", "Save")
FACES = ("front", "side", "rear")
WANTED = f"Warpost plays the classic profile, {' '.join(CLASSIC)}."


def is_creature(profile: Profile) -> bool:
    return all(name.lower() in profile.values for name in CLASSIC)


def is_vehicle(profile: Profile) -> bool:
    return all(face in profile.values for face in FACES)


def is_model(profile: Profile) -> bool:
    return is_creature(profile) or is_vehicle(profile)


def is_weapon(profile: Profile) -> bool:
    spell = "psychic" in profile.kind.lower() and "weapon" not in profile.kind.lower()
    return {"range", "s"} <= profile.values.keys() and not (spell or is_model(profile))


def check_edition(roster: Roster) -> None:
    profiles = [p for top in roster.selections for each in top.walk() for p in each.profiles]
    if any(map(is_creature, profiles)):
        return
    # Vehicles alone prove nothing: a later edition kept their three faces.
    if reason := next(filter(None, map(_other_edition, profiles)), None):
        game = f" ({roster.game})" if roster.game else ""
        raise BadSetup(f"This roster is for another edition{game}: {reason}. {WANTED}")
    if not roster.selections:
        raise BadSetup("The roster is empty. Add some units to it, and save it again.")
    if not any(map(is_vehicle, profiles)):
        raise BadSetup(
            "The roster has no model with a profile: it is empty but for settings, "
            f"or is for another game or edition. {WANTED}"
        )


def _other_edition(profile: Profile) -> str:
    has = profile.values.keys()
    if "oc" in has:
        return "its profiles have OC, and no WS, BS or I"
    if {"sav", "inv"} <= has:
        return "its profiles have SAV and INV in place of Save"
    if {"fp", "rs"} <= has:
        return "its weapons have FP and RS in place of Type and Strength"
    missing = [name for name in CLASSIC if name.lower() not in has]
    if len(missing) <= len(CLASSIC) // 2 and not is_vehicle(profile):
        return f"its profiles have no {listed(missing, 'or')}"
    return ""
