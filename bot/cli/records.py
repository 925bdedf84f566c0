"""`warpost verify` and `warpost replay`: what can be done with a game's record."""

from pathlib import Path
from typing import Annotated

import typer

from engine.core.prose import count
from engine.core.refusals import BadSetup
from engine.core.sides import told_apart
from engine.formats import records
from render.words import Names

RecordArgument = Annotated[Path, typer.Argument(help="A file from /game record.")]
UPLOAD_LIMIT = 10 * 1024 * 1024


def verify(record: RecordArgument) -> None:
    """Recompute every die of a finished game from its secret. Exits with 1 if one was altered.

    Example: warpost verify game-12.json
    """
    game = records.read_record(record.read_bytes())
    dice, fault = records.verify(game)
    if fault:
        print(f"Altered. {fault}")
        raise typer.Exit(1)
    print(f"All {count(dice, 'die', 'dice')} follow from the commitment {game.commitment}.")
    print("Compare that with the one in the game's first post.")
    for each in game.renewals:
        print(
            f"After a restore, from order {each.first}, the commitment is {each.commitment}. "
            "Compare that with the post that told of the restore."
        )


def replay(
    record: RecordArgument,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A .webp for an animation, or .html to step through."),
    ] = None,
) -> None:
    """Write a game as an animation, or as a page to step through.

    Example: warpost replay game-12.json -o game-12.html
    """
    from render.replay import animation, slides

    game = records.read_record(record.read_bytes())
    names, out = Names(*told_apart(game.west, game.east)), out or Path(f"game-{game.game}.webp")
    if not game.scenes():
        raise BadSetup("That record has no events to show.")
    match out.suffix.lower():
        case ".webp":
            out.write_bytes(animation(game.scenes(), names, UPLOAD_LIMIT))
        case ".html" | ".htm":
            out.write_text(slides(game.events(), names), encoding="utf-8")
        case _:
            raise BadSetup(f"A replay is written as .webp or .html, not as “{out.name}”.")
    print(f"Wrote {out}")
