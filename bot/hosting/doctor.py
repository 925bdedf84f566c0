"""Looks over the settings, the database and the outbox, and changes none of them."""

import os
import shutil
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import NamedTuple

from bot.runtime.config import Config
from bot.runtime.database import Database, DatabaseNotReady, open_existing
from engine.core.prose import count
from engine.core.refusals import BadSetup
from engine.service.clocks import in_words
from engine.store import backup, bookkeeping, outbox
from engine.store.connecting import database_url, described, sqlite_file
from engine.store.outbox import HeldUp

LITTLE_ROOM = 50_000_000  # bytes
MISSED_SWEEPS = 3
SLACK = 5  # seconds for a sweep's own work


class Finding(NamedTuple):
    subject: str
    text: str
    fault: bool = False


async def examine(config: Config, *, online: bool) -> list[Finding]:
    shards = f"{', '.join(map(str, config.shards.own))} of {config.shards.total}."
    findings = [await _token(config, online=online), Finding("Shards", shards)]
    try:
        if file := sqlite_file(database_url(config.database)):
            findings.append(_disk(file.absolute()))
        async with open_existing(config.database) as database:
            findings += [each async for each in _contents(config, database)]
    except BadSetup as error:
        findings.append(Finding("Database", str(error), not isinstance(error, DatabaseNotReady)))
    return findings


async def check_health(config: Config) -> Finding:
    """Judge health by the last sweep, which needs both Discord and the database."""
    try:
        async with open_existing(config.database) as database:
            since = await database.read(bookkeeping.since_last_sweep, config.shards)
    except BadSetup as fault:
        return Finding("Database", str(fault), fault=True)
    if since is None:
        return Finding("Bot", "It has never connected with these shards.", fault=True)
    if since > MISSED_SWEEPS * config.sweep_seconds + SLACK:
        then = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(time.time() - since))
        return Finding("Bot", f"It has not been at work since {then}.", fault=True)
    return Finding("Bot", f"It was at work {count(round(since), 'second')} ago.")


async def _token(config: Config, *, online: bool) -> Finding:
    try:
        config.required_token()
        if not online:
            return Finding("Token", "It is set. --online asks Discord whether it is good.")
        from bot.hosting.process import name_at_discord  # only this check needs discord.py

        return Finding("Token", f"Discord knows it as {await name_at_discord(config)}.")
    except BadSetup as fault:
        return Finding("Token", str(fault), fault=True)


def _disk(file: Path) -> Finding:
    folder = next(each for each in file.parents if each.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        return Finding("Disk", f"{folder} is not a folder that this user can write in.", fault=True)
    free = shutil.disk_usage(folder).free
    return Finding("Disk", f"{free / 1e6:,.0f} MB are free.", fault=free < LITTLE_ROOM)


async def _contents(config: Config, database: Database) -> AsyncIterator[Finding]:
    await database.read(lambda tx: backup.check_sound(tx.connection))
    await database.write(bookkeeping.check_writable)
    games = await database.read(bookkeeping.games_by_status)
    live, over, waiting = (games.get(status, 0) for status in ("live", "over", "open"))
    held = f"{count(live, 'live game')}, {over} finished, {count(waiting, 'open challenge')}"
    yield Finding("Database", f"{described(database.url)} has {held}.")
    yield (await check_health(config))._replace(fault=False)  # it may be stopped on purpose
    stuck, aside = await database.read(outbox.stuck), await database.read(outbox.all_set_aside)
    for each in stuck:
        waited = f"{count(each.posts, 'post')} stuck for {in_words(each.waited)}"
        yield _about(each, waited, "The bot has not tried to send them.")
    for each in aside:
        yield _about(each, f"a post set aside, {in_words(each.waited)} old", "")
    if not (stuck or aside):
        yield Finding("Posts", "None is stuck or set aside.")


def _about(held: HeldUp, what: str, otherwise: str) -> Finding:
    owner = f"Game {held.game} in server" if held.game else "Server"
    where = f"{owner} {held.server}, {held.lane}"
    return Finding("Posts", f"{where}: {what}. {held.trouble or otherwise}", fault=True)
