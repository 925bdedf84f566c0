"""Whoever brings a file in an old code page is told how it was read."""

import pytest

from tests.bot.harness import said
from tests.engine.content.running import warpost

SQUADS = '[[unit]]\ntype = "melee"\n' * 4
FILES = {
    "army": f'format = 1\nname = "Größe"\nrules = "skirmish"\n{SQUADS}',
    "scenario": 'format = 1\nname = "Größe"\nextends = "skirmish"\n',
}


def warned(text):
    return "read as Windows-1252" in text and "save it as UTF-8" in text


@pytest.mark.parametrize("kind", FILES)
async def test_in_discord(table, kind):
    for encoding in ("cp1252", "utf-8"):
        file = ("file.toml", FILES[kind].encode(encoding))
        answer = said(await table.mara.slash(table.channel, f"{kind} import", file=file))
        assert "Größe" in answer
        assert warned(answer) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize(
    ("kind", "command"),
    [
        ("army", "army import"),
        ("army", "play skirmish --west"),
        ("scenario", "scenario check"),
        ("scenario", "play"),
    ],
)
def test_in_the_terminal(tmp_path, kind, command, encoding):
    file = tmp_path / "file.toml"
    file.write_text(FILES[kind], encoding=encoding)
    run = warpost(*command.split(), file)
    assert run.status == 0
    assert warned(run.out + run.err) == (encoding == "cp1252")
