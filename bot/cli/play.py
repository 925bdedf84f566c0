"""`warpost play`: a game in the terminal, with lines of orders in and its events out."""

import json
import re
import secrets
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal, cast

import typer

from bot.cli.game_setup import ArmyOption, HouseOption, ScenarioArgument, set_up
from engine import referee, setup
from engine.computer import Level, choose
from engine.core.dice import Dice, ScriptedDice, SeededDice
from engine.core.effects import MOST_SIDES
from engine.core.onlooker import scene_of
from engine.core.orders import Order
from engine.core.refusals import BadSetup, OutOfTurn, Refusal
from engine.core.scene import Event
from engine.core.sides import SIDES, Speaker, named
from engine.core.victory import score_of, victory_of
from engine.notation import parse
from engine.runner import OrderRunner
from engine.scattering import scattered
from render.words import Names, position_in_words, roll_in_words

SPEAKER = re.compile(r"\s*(west|east|moderators)\s*:(.*)", re.IGNORECASE)


class Terminal:
    def __init__(
        self,
        start: referee.Applied,
        dice: Dice,
        board: Path | None,
        *,
        quiet: bool,
        computer: Mapping[Speaker, Level],
    ) -> None:
        self.state = start.state
        self._dice = dice
        self._board = board
        self._quiet = quiet
        self._computer = computer
        self._refused: list[dict[str, Any]] = []
        self._pictures = 0
        self._handoffs = 0
        self._draw(start.events[0])
        self._show(start.events, counted=False)

    def read(self, lines: BinaryIO, *, prompt: bool) -> None:
        number = 0
        self._let_the_computer_play()
        # Nobody is at the keyboard when the computer has played the whole game by itself.
        unattended = bool(self._computer and self.state.result)
        while not (unattended or (prompt and self.state.result)):
            if prompt:
                self._say(f"Waiting for {referee.waiting_for(self.state)}. “help” lists choices.")
            if not (line := lines.readline()):
                break
            number += 1
            self._hear(number, line.decode("utf-8-sig", errors="replace").strip())
            self._let_the_computer_play()
        if self.state.waiting and not prompt:
            self._say(f"Waiting for {referee.waiting_for(self.state)}.")

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        state, waiting = self.state, self.state.waiting
        score, victory = score_of(state), victory_of(state.scenario)
        figures = {s: float(victory.score(state, s)) if state.turn else None for s in SIDES}
        return {
            "turn": max(state.turn, 1),
            "side": state.side,
            "waiting": waiting and {"for": waiting.who, "decision": waiting.decision},
            "winner": state.result and state.result.winner,
            "score": {"leader": score.leader, **figures, "text": named(score.words)},
            "blockade": state.blockade is not None,
            "units": {
                str(unit.id): {
                    "side": unit.side,
                    "name": unit.name,
                    "models": [
                        {"at": model.place, "base": model.profile.base, "wounds": model.wounds}
                        for model in unit.models
                    ],
                }
                for unit in state.units.values()
            },
            "refused": self._refused,
            "events": self._pictures,
            "handoffs": self._handoffs,
            "dice_left": len(self._dice.left) if isinstance(self._dice, ScriptedDice) else 0,
        }

    def _hear(self, number: int, line: str) -> None:
        if not line or line.startswith("#"):
            return
        if line.lower() in ("help", "options"):
            for option in referee.options(self.state):
                self._say(f"  {option.order!s:24} {option.label}  {option.note}".rstrip())
            self._say(
                "  At any moment: propose kill 3, east: agree, roll 2d6, moderators: correct stop 3"
            )
        elif line.lower() == "board":
            for sentence in position_in_words(scene_of(self.state), Names()):
                self._say(sentence)
        else:
            try:
                self._give_line(number, line)
            except Refusal as refusal:
                self._refuse(number, str(refusal))

    def _give_line(self, number: int, line: str) -> None:
        if not self.state.waiting:
            raise OutOfTurn("The game is over.")
        speaker = self.state.waiting.who
        if spoken := SPEAKER.fullmatch(line):
            speaker, line = cast(Speaker, spoken[1].lower()), spoken[2]
        self._give(speaker, parse(line), source=str(number))

    def _let_the_computer_play(self) -> None:
        while (waiting := self.state.waiting) and waiting.who in self._computer:
            order = choose(self.state, self._computer[waiting.who])
            self._say(f"> {waiting.who}: {order}")
            self._give(waiting.who, [order])

    def _give(self, speaker: Speaker, orders: Sequence[Order], source: str = "") -> None:
        before, computers = self.state.waiting, [side for side in SIDES if side in self._computer]
        runner = OrderRunner(self.state, lambda _: self._dice, agreeable=computers)
        runner.give(speaker, orders, source)
        self.state = runner.state
        self._show(event for step in runner.steps for event in step.events)
        for note in runner.notes:
            if note.refused:
                self._refuse(int(note.source), note.text)
            else:
                self._say(note.text)
        if before and (after := self.state.waiting) and after.who != before.who:
            self._handoffs += 1

    def _refuse(self, line: int, reason: str) -> None:
        self._refused.append({"line": line, "reason": named(reason)})
        self._say(f"Line {line} is refused. {reason}")

    def _show(self, events: Iterable[Event], *, counted: bool = True) -> None:
        for event in events:
            scene = event.scene
            self._say(f"{scene.headline}: {scene.outcome}" if scene.outcome else scene.headline)
            rolls = (roll_in_words(roll) for roll in scene.rolls)
            for line in (*rolls, *event.details, *([f"“{event.story}”"] if event.story else [])):
                self._say(f"  {line}")
            if event.pictured:
                self._pictures += counted
                self._draw(event)

    def _draw(self, event: Event) -> None:
        if self._board:
            # Loading Pillow and the fonts takes longer than a whole scripted game.
            from render.comparing import picture_of

            self._board.write_bytes(picture_of(event, Names()))

    def _say(self, text: str) -> None:
        if not self._quiet:
            print(named(text), flush=True)


def play(
    scenario: ScenarioArgument,
    west: ArmyOption = None,
    east: ArmyOption = None,
    house: HouseOption = None,
    seed: Annotated[int | None, typer.Option(help="Roll the same dice every time.")] = None,
    dice: Annotated[str | None, typer.Option(help="The dice, in order: '5 2 6'.")] = None,
    computer: Annotated[
        Literal["west", "east", "both"] | None, typer.Option(help="The side the computer plays.")
    ] = None,
    level: Annotated[Level, typer.Option(help="How well the computer plays.")] = "veteran",
    board: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rewrite this PNG after every event.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only one object, at the end of input.")
    ] = False,
) -> None:
    """Referee a game in the terminal, reading orders from standard input.

    Example: warpost play skirmish --computer east --board board.png
    """
    if seed is not None and dice is not None:
        raise BadSetup("Give --seed or --dice, not both.")
    chosen, armies = set_up(scenario, west, east, house)
    source: Dice = SeededDice(seed) if dice is None else ScriptedDice.from_text(dice, MOST_SIDES)
    seats: dict[Speaker, Level] = {side: level for side in SIDES if computer in (side, "both")}

    # Given dice are for a game that must come out the same again, so they fix the terrain too.
    layout = secrets.token_hex() if seed is None and dice is None else str(seed or 0)
    start = setup.start(scattered(chosen, layout), armies, source)
    terminal = Terminal(start, source, board, quiet=as_json, computer=seats)
    terminal.read(sys.stdin.buffer, prompt=sys.stdin.isatty())
    if isinstance(source, ScriptedDice):  # only free dice can have a use for a higher face
        ScriptedDice.from_text(" ".join(map(str, source.left)))
    if as_json:
        print(json.dumps(terminal.summary()))
