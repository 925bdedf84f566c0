import json

import pytest

from tests.engine.content.rosters import full_roster, models, roster, squad, zipped
from tests.engine.content.running import warpost


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "watch"
    path.write_bytes(zipped(full_roster()))
    return path


def test_the_report_leads_with_what_plays_differently(file):
    run = warpost("army", "import", file)
    heading, warnings, army = run.out.split("\n\n")
    assert (run.status, run.err) == (0, "")
    assert heading.startswith("Harbour Watch: battle rules, 5 units, 17 models, 430 points")
    assert "Oath" in warnings
    assert "9 × Warden: WS 4" in army


@pytest.mark.parametrize(("squads", "listed"), [(15, True), (40, False)])
def test_a_long_report_leaves_out_the_profiles_and_never_a_warning(file, squads, listed):
    rows = [squad(models(5, "Warden"), rules=[f"Vow {'i' * n}"]) for n in range(squads)]
    file.write_bytes(roster(*rows))
    short, full = (warpost("army", "import", file, *more).out for more in ([], ["--full"]))
    assert short.count("Dropped: Vow") == full.count("Dropped: Vow") == squads
    assert (short.count("WS 4"), full.count("WS 4")) == (0, squads)
    assert ("Wardens B #2: 5 models, scoring" in short) == listed
    assert short.endswith("Add --full to see every profile.\n")


def test_json_is_one_object(file):
    army = json.loads(warpost("army", "import", file, "--json").out)
    assert (army["name"], army["points"]) == ("Harbour Watch", 430)
    assert [army["units"][3][key] for key in ("name", "models", "traits")] == [
        "Wardens",
        10,
        ["scoring"],
    ]
    assert any("Oath" in warning for warning in army["warnings"])


def test_the_file_that_it_writes_plays_as_the_roster_does(file, tmp_path):
    written = tmp_path / "watch.toml"
    assert warpost("army", "import", file, "-o", written).status == 0
    games = [warpost("play", "cross-the-bridge", "--west", a, "--json") for a in (file, written)]
    assert games[0] == games[1]
    assert len(json.loads(games[0].out)["units"]["4"]["models"]) == 10


def test_it_never_writes_over_the_roster(file):
    before = file.read_bytes()
    assert warpost("army", "import", file, "-o", file).status == 2
    assert file.read_bytes() == before


def test_a_file_that_cannot_be_used_is_one_line_and_status_2(file):
    file.write_bytes(roster())
    for path, cause in ((file, "The roster is empty"), (file.with_name("gone"), "No such file")):
        run = warpost("army", "import", path, "--json")
        assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
        assert f"{path}: {cause}" in run.err
