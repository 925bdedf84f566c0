"""`warpost verify` and `warpost replay`, on the record of a game that went through the store."""

import gzip
import json
import sys

import pytest
from PIL import Image
from sqlalchemy import create_engine
from sqlalchemy.orm import Session

from bot.cli import main
from engine.computer import choose
from engine.formats.records import read_record, verify, write_record
from engine.service import challenges, play
from engine.store import journal
from engine.store.connecting import migrate
from engine.store.transaction import Caller, Transaction


def played(scenario, house):
    with create_engine("sqlite://").begin() as connection, Session(connection) as session:
        migrate(connection)
        tx = Transaction(session, 0, lambda: "5ec2e7")
        wish = challenges.ChallengeRequest(scenario, house=house, quick=True)
        challenges.challenge(
            tx, Caller("new", 1, 1, "<b>Mara"), challenges.offer_for(tx, 1, wish, 1, 1, None)
        )
        game = challenges.accept(tx, Caller("accept", 1, 2, "Tomás"), 1)
        unfinished = write_record(journal.record_of(tx, 1))
        while game.waiting_for:
            seat = game.seats[game.waiting_for]
            caller = Caller(f"order {game.state.number}", 1, seat.member, seat.name)
            game = play.submit(tx, caller, 1, [choose(game.state, "recruit")]).game
        return unfinished, write_record(journal.record_of(tx, 1))


@pytest.fixture(scope="module")
def records():
    return played("skirmish", "turns=4")


@pytest.fixture
def warpost(tmp_path, monkeypatch, capsys):
    def run(command, data, *options):
        (tmp_path / "game.json").write_bytes(data)
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["warpost", command, "game.json", *options])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, "".join(capsys.readouterr())

    return run


def altered(record, change):
    document = json.loads(record)
    change(document, [entry for entry in document["entries"] if len(entry.get("dice", ())) > 2])
    return json.dumps(document).encode()


def test_a_true_record_passes_however_it_was_saved(records, warpost):
    record = records[1]
    dice = sum(len(entry.get("dice", ())) for entry in json.loads(record)["entries"])
    for data in (record, gzip.compress(record), record.decode().encode("utf-16")):
        status, output = warpost("verify", data)
        assert (status, f"All {dice} dice" in output) == (0, True)


def test_every_die_of_a_whole_battle_is_accounted_for():
    record = read_record(played("cross-the-bridge", "")[1])
    assert verify(record) == (sum(len(entry.dice) for entry in record.entries), None)
    assert verify(record).dice > 300


def test_the_first_altered_die_is_named(records, warpost):
    numbers = []

    def change(_, rolled):
        for entry in rolled[1:3]:
            entry["dice"][1][1] = entry["dice"][1][1] % 6 + 1
            numbers.append(entry["number"])

    status, output = warpost("verify", altered(records[1], change))
    assert status == 1
    assert f"Die 2 of order {numbers[0]} " in output


def test_a_die_that_was_altered_only_where_it_is_shown_is_caught(records, warpost):
    def change(_, rolled):
        roll = next(r for event in rolled[0]["events"] for r in event["scene"].get("rolls", ()))
        roll["dice"][0][0] = roll["dice"][0][0] % 6 + 1

    status, output = warpost("verify", altered(records[1], change))
    assert (status, "never rolled" in output) == (1, True)


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        (
            lambda record, _: record.update(secret="another"),
            1,
            "not the one that the game committed",
        ),
        (lambda record, _: record["entries"].pop(3), 1, "Order 3 is missing"),
        (lambda record, _: record.update(format=2), 2, "needs a newer Warpost"),
        (lambda record, _: record.pop("entries"), 2, "not a Warpost record"),
    ],
)
def test_other_tampering_and_damage(records, warpost, change, status, cause):
    result = warpost("verify", altered(records[1], change))
    assert (result[0], cause in result[1]) == (status, True)


def test_a_running_game_cannot_be_verified_yet(records, warpost):
    assert warpost("verify", records[0]) == (
        2,
        "warpost: That game was not over, so its record holds no secret to check it by.\n",
    )


def test_replay_writes_an_animation_or_a_page(records, warpost, tmp_path):
    scenes = len(read_record(records[1]).scenes())
    assert warpost("replay", records[1])[0] == 0
    assert Image.open(tmp_path / "game-1.webp").n_frames == scenes
    assert warpost("replay", records[1], "-o", "game.html")[0] == 0
    page = (tmp_path / "game.html").read_text(encoding="utf-8")
    assert page.count("<section") == scenes
    assert "<b>" not in page
    assert warpost("replay", records[1], "-o", "game.gif")[0] == 2
