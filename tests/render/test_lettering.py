import pytest

from render.paint.lettering import SMALL, drawable, lettering, shortened, width_of
from render.words import Names
from tests.render.scenes import named, pixels, scene, shown, unit


@pytest.mark.parametrize("name", ["Tomás", "Łukasz", "Nguyễn Việt", "Жанна Її", "Ωρίων"])
def test_latin_cyrillic_and_greek_names_are_drawn_whole(name):
    assert f"{name}'s turn" in named(scene(), "text", Names(name, "East"))
    letters = set(name) - {" "}
    assert len({lettering(letter).indices.tobytes() for letter in letters}) == len(letters)


@pytest.mark.parametrize(
    ("written", "drawn"),
    [
        ("𝓜𝓪𝓻𝓪", "Mara"),
        ("Ｍａｒａ", "Mara"),
        ("Mara 🐉 龍", "Mara"),
        ("Toma\u0301s", "Tomás"),
        ("M\u0336\u0489a\u202era\x00", "Mara"),
        ("two\nlines", "two lines"),
        ("half\ud83d", "half"),
    ],
)
def test_a_character_that_the_font_lacks_is_made_plain_or_left_out(written, drawn):
    assert drawable(written) == drawn


def test_a_missing_character_leaves_no_box_in_the_picture():
    plain = pixels(scene(unit(1, 30, 14, name="Mobs")), Names("Mara", "Jo"))
    fancy = pixels(scene(unit(1, 30, 14, name="Mobs💀")), Names("Mara龍", "🐉Jo"))
    assert fancy == plain


def test_a_name_with_nothing_to_draw_becomes_the_name_of_the_side():
    assert {"West", "East"} <= set(named(scene(), "text", Names("龍王", "🐉 !")))


def test_a_long_name_is_shortened_and_leaves_the_question_whole():
    names = Names("Wolfeschlegelsteinhausenbergerdorff the Elder" * 9, "W" * 32)
    texts = shown(scene(), "text", names)
    assert any(text.startswith("Wolfe") and text.endswith("…'s turn") for text, _ in texts)
    assert all(box.left >= 0 and box.right <= 1200 for _, box in texts)


@pytest.mark.parametrize("room", [60, 150, 333])
def test_shortened_text_fits_its_room(room):
    text = shortened("Heavy weapons team of the ninth", SMALL, room)
    assert text.endswith("…")
    assert room - 30 < width_of(text, SMALL) <= room + 1
