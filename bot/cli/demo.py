"""`warpost demo`: a whole game through the real bot, with no token and no network."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from engine.core.refusals import BadSetup


def demo(
    scenario: Annotated[str, typer.Argument(help="A bundled scenario's name.")] = "skirmish",
    seed: Annotated[int | None, typer.Option(help="Play the same game every time.")] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write index.html and its pictures.")
    ] = Path("demo"),
    browser: Annotated[
        bool, typer.Option("--browser", help="Serve a page on which to click through the game.")
    ] = False,
) -> None:
    """Play a game through the bot on a simulated Discord, and write its thread as a page.

    Example: warpost demo cross-the-bridge --seed 7 --out battle
    """
    if not find_spec("simcord"):
        raise BadSetup('The demo needs the extra “demo”: pip install ".[demo]"')
    import asyncio

    from bot.demo.running import serve_demo, write_demo
    from bot.hosting.process import start_logging

    start_logging("WARNING")
    if browser:
        asyncio.run(serve_demo(scenario, seed))
    else:
        out.mkdir(parents=True, exist_ok=True)
        asyncio.run(write_demo(scenario, seed, out))
