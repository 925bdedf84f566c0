"""For the host: `run` and its `demo`, `doctor`, `health`, `backup`, `restore` and `erase`."""

import asyncio
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.core.prose import count
from engine.core.refusals import BadSetup
from engine.league.season import LeagueFormat

if TYPE_CHECKING:
    from bot.runtime.config import Config

LARGEST_ID = 2**63 - 1


def _config() -> "Config":
    """The settings. Imports here wait until they are needed, so that other commands start fast."""
    from bot.runtime.config import Config

    return Config.from_environment()


def run() -> None:
    """Connect to Discord and referee games until stopped. Needs DISCORD_TOKEN.

    Example: DISCORD_TOKEN=… warpost run
    """
    from bot.hosting.process import serve

    asyncio.run(serve(_config()))


def doctor(
    online: Annotated[
        bool, typer.Option("--online", help="Also ask Discord whether it takes the token.")
    ] = False,
    discard: Annotated[
        bool, typer.Option("--discard", help="First delete the posts that were set aside.")
    ] = False,
) -> None:
    """Check the settings, the database and the posts. Exits with 1 if anything is wrong.

    Example: warpost doctor --online
    """
    from bot.hosting.doctor import examine
    from bot.runtime.database import write_existing
    from engine.store.outbox import discard_set_aside

    config = _config()
    if discard:
        deleted = asyncio.run(write_existing(config.database, discard_set_aside))
        typer.echo(f"Deleted {count(deleted, 'post')}.")
    findings = asyncio.run(examine(config, online=online))
    for subject, text, fault in findings:
        typer.echo(f"{'FAULT' if fault else 'ok':6}{subject + ':':10}{text}")
    raise typer.Exit(1 if any(each.fault for each in findings) else 0)


def health() -> None:
    """Exit with 0 if the bot has lately had both Discord and its database, and else with 1.

    Example: warpost health || systemctl restart warpost
    """
    from bot.hosting.doctor import check_health

    finding = asyncio.run(check_health(_config()))
    typer.echo(f"{'Unhealthy' if finding.fault else 'Healthy'}. {finding.text}")
    raise typer.Exit(1 if finding.fault else 0)


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")],
    force: Annotated[bool, typer.Option("--force", help="Replace it if it is there.")] = False,
) -> None:
    """Copy the whole database into one file. It is safe while the bot runs.

    Example: warpost backup monday.sqlite3
    """
    from bot.hosting.backups import back_up

    games = asyncio.run(back_up(_config().database, file, force=force))
    typer.echo(f"Wrote {count(games, 'game')} to {file}. Keep it private: it has their secrets.")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a stopped bot's SQLite file.")],
    force: Annotated[bool, typer.Option("--force", help="Replace all that is there.")] = False,
) -> None:
    """Put a backup into the database, SQLite or PostgreSQL. Stop the bot first.

    Example: DATABASE_URL=postgres://warpost@localhost/warpost warpost restore monday.sqlite3
    """
    from bot.hosting import backups

    games = asyncio.run(backups.restore(_config().database, file, force=force))
    typer.echo(f"Restored {count(games, 'game')} from {file}.")


def erase(
    member_id: Annotated[str, typer.Argument(help="Their Discord user id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove a member's id and name from the database, and close their games, for good.

    Example: warpost erase 80351110224678912
    """
    from bot.hosting.backups import scrub
    from bot.runtime.database import write_existing
    from engine.service import erasing
    from engine.store.connecting import database_url, sqlite_file

    if not (member_id.isdecimal() and len(member_id) < 20 and 0 < int(member_id) <= LARGEST_ID):
        raise BadSetup(f"“{member_id}” is not a user id. In Discord, Copy User ID gives one.")
    address, member = _config().database, int(member_id)
    if not yes:
        _confirm(f"Erase member {member_id}, and close their games? It cannot be undone.")
    found = asyncio.run(write_existing(address, lambda tx: erasing.erase(tx, member)))
    if file := sqlite_file(database_url(address)):
        scrub(file)
    if not any(found):
        typer.echo(f"Nothing is stored about member {member_id}.")
        raise typer.Exit(1)
    typer.echo(
        f"Erased member {member_id} from {count(found.games, 'game')} ({found.closed} now closed) "
        f"and {count(found.files, 'file')}."
        + (f" They are also out of {count(found.leagues, 'league')}." if found.leagues else "")
        + (f" {count(found.drafts, 'draft')} of theirs went too." if found.drafts else "")
    )


def _confirm(question: str) -> None:
    try:
        agreed = typer.confirm(question)
    except typer.Abort:
        agreed = False
    if not agreed:
        raise BadSetup("Nothing was erased. With --yes, it does not ask.")


def demo(
    scenario: Annotated[str, typer.Argument(help="A bundled scenario's name.")] = "skirmish",
    seed: Annotated[int | None, typer.Option(help="Play the same game every time.")] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to write index.html and its pictures.")
    ] = Path("demo"),
    browser: Annotated[
        bool, typer.Option("--browser", help="Serve a page on which to click through the game.")
    ] = False,
    league: Annotated[
        LeagueFormat | None, typer.Option(help="Show a league of this format, not one game.")
    ] = None,
) -> None:
    """Play a game through the bot on a simulated Discord, and write its thread as a page.

    Example: warpost demo cross-the-bridge --seed 7 --out battle
    """
    if not find_spec("simcord"):
        raise BadSetup('The demo needs the extra “demo”: pip install ".[demo]"')
    from bot.demo.league import serve_league, write_league
    from bot.demo.running import serve_demo, write_demo
    from bot.hosting.process import start_logging

    start_logging("WARNING")
    if browser:
        asyncio.run(serve_league(scenario, league, seed) if league else serve_demo(scenario, seed))
    else:
        out.mkdir(parents=True, exist_ok=True)
        asyncio.run(
            write_league(scenario, league, seed, out) if league else write_demo(scenario, seed, out)
        )
