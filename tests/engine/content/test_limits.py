import tracemalloc
import zipfile

import pytest

from engine import setup
from engine.content.importing import import_army
from engine.content.library import bundled_scenario
from engine.content.limits import LARGEST_UPLOAD, MEGABYTE
from tests.engine.content.rosters import gear, imported, models, roster, row, squad, zipped
from tests.engine.content.samples import refusal

LAUGHS = (
    '<!DOCTYPE roster [<!ENTITY a0 "ha">'
    + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    + ']><roster name="&a12;"/>'
)


def understated_bomb():
    """A ZIP file that claims to unpack to 1,000 bytes."""
    size = 5 * LARGEST_UPLOAD
    data = zipped(b"<" + b" " * (size - 1))
    return data.replace(size.to_bytes(4, "little"), (1000).to_bytes(4, "little"))


def nested(depth):
    inner = models(1, "Warden")
    for _ in range(depth):
        inner = row("Box", inner)
    return inner


PAST_A_LIMIT = {
    "size": (lambda: b"<" * (LARGEST_UPLOAD + 1), "larger than 8 MB"),
    "unpacked size": (lambda: zipped(b"<" * (LARGEST_UPLOAD + 1)), "unpacks to more than 8 MB"),
    "understated size": (understated_bomb, "damaged"),
    "unbounded method": (lambda: zipped(b"<a/>", method=zipfile.ZIP_BZIP2), "unusual method"),
    "entities": (LAUGHS.encode, "entities are never expanded"),
    "XML depth": (lambda: b"<a>" * 100_000, "64 levels"),
    "JSON depth": (lambda: b'{"a":' * 100_000, "64 levels"),
    "selection depth": (lambda: roster(nested(40), version="json"), "64 levels"),
    "TOML depth": (lambda: b"a = " + b"[" * 100_000, "64 levels"),
    "TOML key": (lambda: b"a" + b".a" * 100_000 + b" = 1", "64 levels"),
    "open quotes": (lambda: ("a = " + "„" * 200_000).encode(), "not valid TOML"),
    "TOML size": (lambda: b"# padding\n" * 60_000, "512 kB"),
    "XML values": (lambda: b"<a>" + b"<b/>" * 600_000, "500,000 values"),
    "XML element": (lambda: b"<a" + b' b=""' * 400_000, "100,000 characters"),
    "JSON values": (lambda: b'{"a":[' + b"[]," * 2_000_000, "500,000 values"),
    "number": (lambda: roster(squad(models(999_999, "Warden"))), "limit on models"),
    "unit size": (lambda: roster(squad(models(61, "Warden"))), "61 models, and the limit is 60"),
    "models": (lambda: roster(*[squad(models(51, "Warden"))] * 20), "more than 1000 models"),
    "units": (lambda: roster(*[squad(models(1, "Warden"))] * 201), "more than 200 units"),
    "faults": (lambda: b"format=1\n" + b"".join(b"k%d=1\n" % n for n in range(99)), "more faults"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_in_little_memory(limit):
    make, reason = PAST_A_LIMIT[limit]
    data = make()
    tracemalloc.start()
    try:
        assert reason in refusal(import_army, data)
        assert tracemalloc.get_traced_memory()[1] < 24 * MEGABYTE
    finally:
        tracemalloc.stop()


def test_an_army_too_large_for_a_game_is_kept_but_does_not_play():
    army, warnings = imported(*[squad(models(30, "Warden"))] * 9)
    assert "at most 40 units and 250 models" in warnings[0]
    scenario = bundled_scenario("cross-the-bridge")
    assert "250 models" in refusal(lambda army: setup.check_army(scenario, "west", army), army)


def test_a_unit_that_would_keep_the_referee_busy_does_not_play():
    army, warnings = imported(squad(models(20, "Warden"), gear("Mortar", "Heavy 4, Blast")))
    assert "Unit 1 has too many shots" in warnings[0]
    scenario = bundled_scenario("cross-the-bridge")
    assert "60 blasts" in refusal(lambda army: setup.check_army(scenario, "west", army), army)
