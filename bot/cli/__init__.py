"""The `warpost` command."""

import sys

import typer

from bot.cli import content, hosting, play, records, simulate
from engine.core.dice import BadDice
from engine.core.refusals import Refusal

app = typer.Typer(
    help="Warpost referees miniature wargames played by post, in Discord or in this terminal.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(hosting.run)
app.command()(hosting.doctor)
app.command()(hosting.health)
app.command()(hosting.backup)
app.command()(hosting.restore)
app.command()(hosting.erase)
app.command()(hosting.demo)
app.command()(play.play)
app.command()(records.verify)
app.command()(records.replay)
app.command()(simulate.simulate)
app.add_typer(content.army_app, name="army")
app.add_typer(content.scenario_app, name="scenario")


def main() -> None:
    """Every mistake of the user's is one line on standard error, and exit status 2."""
    try:
        status = app(standalone_mode=False)
    except (Refusal, BadDice) as mistake:
        _fail(str(mistake))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as mistake:
        _fail(mistake.format_message())
    else:
        sys.exit(status)


def _fail(message: str) -> None:
    if line := " ".join(message.split()):
        print(f"warpost: {line}", file=sys.stderr)
    sys.exit(2)
