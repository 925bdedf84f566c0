"""The host's commands: `run`, `doctor`, `health`, `backup`, `restore` and `erase`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.core.prose import count
from engine.core.refusals import BadSetup

LARGEST_ID = 2**63 - 1


def run() -> None:
    """Connect to Discord and referee games until stopped. Needs DISCORD_TOKEN.

    Example: DISCORD_TOKEN=… warpost run
    """
    import asyncio

    from bot.hosting.process import serve
    from bot.runtime.config import Config

    asyncio.run(serve(Config.from_environment()))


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
    import asyncio

    from bot.hosting.doctor import examine
    from bot.runtime.config import Config
    from bot.runtime.database import open_existing
    from engine.store.checkup import discard_set_aside

    async def faults(config: Config) -> int:
        if discard:
            async with open_existing(config.database) as database:
                typer.echo(f"Deleted {count(await database.write(discard_set_aside), 'post')}.")
        found = 0
        async for subject, text, fault in examine(config, online=online):
            typer.echo(f"{'FAULT' if fault else 'ok':6}{subject + ':':10}{text}")
            found += fault
        return found

    raise typer.Exit(1 if asyncio.run(faults(Config.from_environment())) else 0)


def health() -> None:
    """Exit with 0 if the bot has lately had both Discord and its database, and else with 1.

    Example: warpost health || systemctl restart warpost
    """
    import asyncio

    from bot.hosting.doctor import Finding, check_health
    from bot.runtime.config import Config
    from bot.runtime.database import open_existing

    async def taken(config: Config) -> Finding:
        try:
            async with open_existing(config.database) as database:
                return await check_health(config, database)
        except BadSetup as fault:
            return Finding("Database", str(fault), fault=True)

    finding = asyncio.run(taken(Config.from_environment()))
    typer.echo(f"{'Unhealthy' if finding.fault else 'Healthy'}. {finding.text}")
    raise typer.Exit(1 if finding.fault else 0)


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write.")],
    force: Annotated[bool, typer.Option("--force", help="Replace it if it is there.")] = False,
) -> None:
    """Copy the whole database into one file. It is safe while the bot runs.

    Example: warpost backup monday.sqlite3
    """
    import asyncio

    from bot.hosting.backups import back_up
    from bot.runtime.config import Config

    games = asyncio.run(back_up(Config.from_environment().database, file, force=force))
    typer.echo(f"Wrote {count(games, 'game')} to {file}. Keep it private: it has their secrets.")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a stopped bot's SQLite file.")],
    force: Annotated[bool, typer.Option("--force", help="Replace all that is there.")] = False,
) -> None:
    """Put a backup into the database, SQLite or PostgreSQL. Stop the bot first.

    Example: DATABASE_URL=postgres://warpost@localhost/warpost warpost restore monday.sqlite3
    """
    import asyncio

    from bot.hosting import backups
    from bot.runtime.config import Config

    games = asyncio.run(backups.restore(Config.from_environment().database, file, force=force))
    typer.echo(f"Restored {count(games, 'game')} from {file}.")


def erase(
    member_id: Annotated[str, typer.Argument(help="Their Discord user id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove a member's id and name from the database, and close their games, for good.

    Example: warpost erase 80351110224678912
    """
    import asyncio

    from bot.hosting.scrubbing import scrub
    from bot.runtime.config import Config
    from bot.runtime.database import open_existing
    from engine.service import erasing
    from engine.store.connecting import database_url, sqlite_file

    if not (member_id.isdecimal() and len(member_id) < 20 and 0 < int(member_id) <= LARGEST_ID):
        raise BadSetup(f"“{member_id}” is not a user id. In Discord, Copy User ID gives one.")

    async def erased(config: Config) -> erasing.Erased:
        async with open_existing(config.database) as database:
            return await database.write(erasing.erase, int(member_id))

    config = Config.from_environment()
    if not yes:
        _confirm(f"Erase member {member_id}, and close their games? It cannot be undone.")
    games, closed, files, _ = found = asyncio.run(erased(config))
    if file := sqlite_file(database_url(config.database)):
        scrub(file)
    if not any(found):
        typer.echo(f"Nothing is stored about member {member_id}.")
        raise typer.Exit(1)
    typer.echo(
        f"Erased member {member_id} from {count(games, 'game')} ({closed} now closed) "
        f"and {count(files, 'file')}."
    )


def _confirm(question: str) -> None:
    try:
        agreed = typer.confirm(question)
    except typer.Abort:
        agreed = False
    if not agreed:
        raise BadSetup("Nothing was erased. With --yes, it does not ask.")
