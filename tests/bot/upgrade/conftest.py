from pathlib import Path

import pytest

from tests.bot.harness import MINUTE
from tests.bot.upgrade import server

STORED = sorted(Path(__file__).with_name("stored").iterdir())


@pytest.fixture(params=STORED, ids=lambda folder: folder.name)
def release(request, tmp_path):
    return server.Release(request.param, tmp_path)


@pytest.fixture
async def stopped(table, release):
    """The release's server, a minute after its bot was stopped."""
    await server.move_in(table)
    with table.unseen():
        release.put_up_posts(table)
    table.clock.now = release.discord["time"] + MINUTE
    return table


@pytest.fixture
async def upgraded(stopped, release, database_address):
    """This version, started on the release's database. To save drawing them, no posts wait."""
    await release.put_in_place(stopped, database_address, posts=False)
    await stopped.restart()
    return stopped
