"""What the tables gained after the first release."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _prepare_games_for_restores()
    op.add_column("ballots", sa.Column("poll", sa.LargeBinary(), nullable=True))
    op.add_column(
        "games", sa.Column("challenged", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    _let_posts_have_no_game()
    _let_timers_have_any_subject()


def _prepare_games_for_restores() -> None:
    for column in (
        sa.Column("origin", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("was_public", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("restored", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("shut_out", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("renewals", sa.JSON(), nullable=False, server_default="[]"),
    ):
        op.add_column("games", column)
    # The earliest of a game's ids that were kept: its challenge, or the interaction that began it.
    connection = op.get_bind()
    earliest = sa.text(
        "SELECT id, challenge_message, cause FROM games "
        "LEFT JOIN entries ON entries.game = games.id AND entries.number = 0"
    )
    for game, challenge, cause in connection.execute(earliest).all():
        began = int(cause) if cause and cause.isdecimal() else None
        connection.execute(
            sa.text("UPDATE games SET origin = :origin WHERE id = :game"),
            {"origin": min(filter(None, (challenge, began)), default=0), "game": game},
        )


def _let_posts_have_no_game() -> None:
    with op.batch_alter_table("posts", table_kwargs={"sqlite_autoincrement": True}) as posts:
        posts.alter_column("game", nullable=True)


def _let_timers_have_any_subject() -> None:
    with op.batch_alter_table("timers") as timers:
        timers.drop_constraint("fk_timers_game", type_="foreignkey")
        timers.alter_column("game", type_=sa.BigInteger())
    op.alter_column("timers", "game", new_column_name="subject")
