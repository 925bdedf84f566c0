from PIL import Image

from tests.engine.content.running import warpost
from tests.engine.content.samples import SCENARIO, changed


def test_a_sound_scenario_is_described_and_drawn(tmp_path):
    file, board = tmp_path / "ford.txt", tmp_path / "ford.png"
    file.write_text(SCENARIO)
    run = warpost("scenario", "check", file, "--board", board)
    assert (run.status, run.err) == (0, "")
    assert run.out.startswith("The Ford: skirmish rules")
    assert "wwwwww........~~~~........eeeeee" in run.out
    with Image.open(board) as picture:
        assert picture.format == "PNG"


def test_a_bundled_scenario_goes_by_its_name():
    assert "No faults." in warpost("scenario", "check", "Brick Bridge").out


def test_each_fault_has_a_line(tmp_path):
    file = tmp_path / "ford.toml"
    file.write_bytes(changed(SCENARIO, "[0, 5]", "[5, 0]", "turns = 6", "turns = 60"))
    run = warpost("scenario", "check", file)
    assert (run.status, run.out) == (2, "")
    places = [line.removeprefix(f"{file}: ").split(":")[0] for line in run.err.splitlines()]
    assert places == ["house", "table, lava 1"]


def test_an_unknown_name_gets_the_nearest():
    run = warpost("scenario", "check", "brick-brige")
    assert run.status == 2
    assert "Did you mean “brick-bridge”?" in run.err
