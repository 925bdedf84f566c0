import hashlib
import itertools
from collections import Counter

import pytest

from engine.core.dice import BadDice, CommittedDice, ScriptedDice, SeededDice, chance_of, commitment

SECRET = "a secret"


def rolled(dice, how_many, sides=6):
    return [dice.roll(sides) for _ in range(how_many)]


def hmac_by_hand(key, message):
    """As RFC 2104 defines it, for a key shorter than a block."""
    padded = key.encode().ljust(64, b"\0")
    inner = hashlib.sha256(bytes(byte ^ 0x36 for byte in padded) + message.encode()).digest()
    return hashlib.sha256(bytes(byte ^ 0x5C for byte in padded) + inner).digest()


def chi_squared(counts, cells):
    expected = counts.total() / cells
    assert len(counts) == cells
    return sum((count - expected) ** 2 / expected for count in counts.values())


def test_scripted_dice_come_in_order_and_then_run_out():
    dice = ScriptedDice.from_text(" 5 2,  6 ")
    assert rolled(dice, 3) == [5, 2, 6]
    with pytest.raises(BadDice, match="ran out"):
        dice.roll()


@pytest.mark.parametrize("word", ["0", "7", "-1", "2.5", "six", "66"])
def test_scripted_dice_show_only_numbers_that_a_die_has(word):
    with pytest.raises(BadDice, match=f"“{word}”"):
        ScriptedDice.from_text(f"1 {word}")


def test_a_scripted_d4_goes_up_to_four():
    dice = ScriptedDice([4, 5])
    assert dice.roll(4) == 4
    with pytest.raises(BadDice, match="A d4 has no 5"):
        dice.roll(4)


def test_a_seed_fixes_the_dice():
    assert rolled(SeededDice(0), 20) == rolled(SeededDice(0), 20) != rolled(SeededDice(1), 20)


@pytest.mark.parametrize("sides", [4, 6])
def test_seeded_dice_show_every_face_and_no_other(sides):
    assert set(rolled(SeededDice(0), 200, sides)) == set(range(1, sides + 1))


def test_the_commitment_is_the_secrets_sha_256():
    assert commitment("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"


def test_anyone_can_recompute_committed_dice_from_the_secret():
    stream = b"".join(hmac_by_hand(SECRET, f"7:1234:{block}") for block in range(100))
    assert {251, 252, 255} <= set(stream), "bytes on both sides of the limit must turn up"
    d6s = [byte % 6 + 1 for byte in stream if byte < 252]
    d4s = [byte % 4 + 1 for byte in stream]
    assert rolled(CommittedDice(SECRET, 7, "1234"), len(d6s)) == d6s
    assert rolled(CommittedDice(SECRET, 7, "1234"), len(d4s), sides=4) == d4s


def test_the_secret_the_order_and_its_cause_each_change_the_dice():
    sources = [(SECRET, 1, "23"), ("another", 1, "23"), (SECRET, 2, "23"), (SECRET, 1, "24")]
    sources.append((SECRET, 12, "3"))
    assert len({tuple(rolled(CommittedDice(*each), 20)) for each in sources}) == len(sources)


# Each bound is the chi-squared that fair dice exceed once in a thousand tries.
@pytest.mark.parametrize(("sides", "bound"), [(6, 20.5), (4, 16.3)])
def test_the_first_die_of_each_order_is_fair(sides, bound):
    faces = Counter(CommittedDice(SECRET, n, "1").roll(sides) for n in range(12_000))
    assert chi_squared(faces, sides) < bound


def test_one_committed_die_says_nothing_about_the_next():
    faces = rolled(CommittedDice(SECRET, 1, "1"), 36_000)
    pairs = Counter(itertools.islice(itertools.pairwise(faces), 0, None, 2))
    assert chi_squared(pairs, 36) < 66.6


def test_the_chance_of_a_die_stays_between_never_and_always():
    assert [chance_of(needs) * 6 for needs in range(9)] == [6, 6, 5, 4, 3, 2, 1, 0, 0]
