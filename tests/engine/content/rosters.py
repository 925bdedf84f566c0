"""Small rosters of our own making, written out in each version of the format."""

import json
import zipfile
from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, tostring

from engine.content.importing import import_army

VERSIONS = ("1.15", "2.00", "2.01", "2.03", "json")
FOOT = {"WS": 4, "BS": 4, "S": 4, "T": 4, "W": 1, "I": 4, "A": 1, "Ld": 8, "Save": "3+"}
HERO = "Infantry (Character)"


def profile(name, values):
    return {"name": name, "values": {key: str(value) for key, value in values.items()}}


def foot(name, kind="Infantry", **changes):
    return profile(name, {"Unit Type": kind} | FOOT | changes)


def vehicle(name, **changes):
    return profile(name, {"BS": 3, "Front": 12, "Side": 11, "Rear": 10, "Type": "Tank"} | changes)


def weapon(name, kind="Rapid Fire", reach='24"', strength=4, ap=5):
    return profile(name, {"Range": reach, "Strength": strength, "AP": ap, "Type": kind})


def row(name, *inside, kind="upgrade", number=1, points=0, role="", rules=(), own=""):
    """A selection. `inside` are its profiles and the selections under it."""
    profiles = [each for each in inside if "values" in each]
    children = [each for each in inside if "values" not in each]
    facts = {"name": name, "kind": kind, "number": number, "points": points, "role": role}
    return facts | {"rules": rules, "own": own, "profiles": profiles, "children": children}


def models(number, name, *inside, points=0, **stats):
    return row(name, foot(name, **stats), *inside, kind="model", number=number, points=points)


def gear(name, *facts, number=1, points=0, **more):
    return row(name, weapon(name, *facts, **more), number=number, points=points)


def item(name, text, **facts):
    return row(name, profile(name, {"Description": text}), **facts)


def squad(*inside, name="Wardens", role="Troops", **facts):
    return row(name, *inside, kind="unit", role=role, **facts)


def roster(*rows, version="2.03", name="Harbour Watch"):
    root = Element("roster", name=name, battleScribeVersion=version, gameSystemName="Old Wars")
    force = SubElement(SubElement(root, "forces"), "force")
    by_category = version in ("1.15", "2.00")
    holder = SubElement(force, "categories" if by_category else "selections")
    for each in rows:
        if by_category:
            category = SubElement(holder, "category", name=each["role"])
            _selection(SubElement(category, "selections"), each, version)
        else:
            _selection(holder, each, version)
    if version == "json":
        return json.dumps({"roster": _as_json(root)}, ensure_ascii=False).encode()
    root.set("xmlns", "http://www.battlescribe.net/schema/rosterSchema")
    return tostring(root, "utf-8", xml_declaration=True)


def imported(*rows):
    return import_army(roster(*rows))


def carried(unit):
    return [(model.count, [weapon.name for weapon in model.weapons]) for model in unit.model]


def sizes(army):
    return [(unit.name, sum(model.count for model in unit.model)) for unit in army.unit]


def said(warnings, *words):
    return any(all(word in line for word in words) for line in warnings)


def zipped(data, name="watch.ros", method=zipfile.ZIP_DEFLATED):
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr(name, data)
    return packed.getvalue()


def full_roster(version="2.03"):
    """A captain with a retinue in a transport, a squad of Troops, a walker and a setting."""
    carrier = row("Carrier", vehicle("Carrier", **{"Transport Capacity": 10}), points=35)
    guard = squad(models(4, "Guard", gear("Rifle", number=4), points=80), carrier, name="Guards")
    captain = row("Captain", foot("Captain", "Infantry (Character)", W=3), kind="model")
    wardens = models(9, "Warden", gear("Rifle", number=9), points=90)
    sergeant = models(1, "Sergeant Tomás", kind="Infantry (Character)", points=20, Ld=9)
    strider = vehicle("Strider", WS=4, S=6, I=4, A=2, Type="Walker")
    return roster(
        row("Allegiance", row("The Crown", rules=["Oath"]), role="Settings"),
        squad(
            captain, guard, name="Captain", role="HQ", points=100, rules=["Independent Character"]
        ),
        squad(wardens, sergeant, gear("Pistol", "Pistol", 12), role="Troops:"),
        row("Strider", strider, gear("Cannon", "Heavy 2", 48, 7, 4), points=105, role="Elites"),
        version=version,
    )


def _selection(parent, facts, version):
    element = SubElement(
        parent, "selection", name=facts["name"], type=facts["kind"], number=str(facts["number"])
    )
    if facts["own"]:
        element.set("customName", facts["own"])
    if version == "1.15":
        element.set("points", str(facts["points"]))
    else:
        costs = SubElement(element, "costs")
        SubElement(costs, "cost", name=" PL", value="7.0")
        SubElement(costs, "cost", name="Point(s)", value=str(facts["points"]))
    if facts["role"] and version not in ("1.15", "2.00"):
        categories = SubElement(element, "categories")
        SubElement(categories, "category", name="Compulsory Troops", primary="false")
        SubElement(categories, "category", name=facts["role"], primary="true")
    rules, profiles = SubElement(element, "rules"), SubElement(element, "profiles")
    for rule in facts["rules"]:
        SubElement(rules, "rule", name=rule)
    for each in facts["profiles"]:
        values = SubElement(SubElement(profiles, "profile", name=each["name"]), "characteristics")
        for key, value in each["values"].items():
            if version in ("2.03", "json"):
                SubElement(values, "characteristic", name=key).text = value
            else:
                SubElement(values, "characteristic", name=key, value=value)
    children = SubElement(element, "selections")
    for child in facts["children"]:
        _selection(children, child, version)


def _as_json(element):
    typed = {"number": int, "value": float, "primary": lambda text: text == "true"}
    table = {key: typed.get(key, str)(value) for key, value in element.items()}
    table |= {holder.tag: [_as_json(each) for each in holder] for holder in element}
    return table | ({"$text": element.text} if element.text else {})
