"""Leagues, arranged games, and scenarios that a moderator vouches for."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("games", sa.Column("league", sa.BigInteger(), nullable=True))
    for table, flag in (("games", "arranged"), ("seats", "accepted"), ("shelves", "vouched")):
        op.add_column(table, sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "leagues",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("server", sa.BigInteger(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("rounds", sa.BigInteger(), nullable=False),
        sa.Column("legs", sa.BigInteger(), nullable=False),
        sa.Column("round_lasts", sa.BigInteger(), nullable=False),
        sa.Column("channel", sa.BigInteger(), nullable=False),
        sa.Column("was_public", sa.Boolean(), nullable=False),
        sa.Column("notice", sa.BigInteger(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["server"], ["servers.id"], name="fk_leagues_server"),
        sa.PrimaryKeyConstraint("id", name="pk_leagues"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_leagues_server", "leagues", ["server"])
    op.create_table(
        "entrants",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("league", SERIAL, nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("member", sa.BigInteger(), nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("army", sa.LargeBinary(), nullable=True),
        sa.Column("dropped", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["league"], ["leagues.id"], name="fk_entrants_league"),
        sa.PrimaryKeyConstraint("id", name="pk_entrants"),
    )
    op.create_index("ix_entrants_league", "entrants", ["league"])
    op.create_index("ix_entrants_member", "entrants", ["member"])
    op.create_table(
        "fixtures",
        sa.Column("league", SERIAL, nullable=False),
        sa.Column("round", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("board", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("leg", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("west", sa.BigInteger(), nullable=False),
        sa.Column("east", sa.BigInteger(), nullable=True),
        sa.Column("ruling", sa.Text(), nullable=True),
        sa.Column("game", SERIAL, nullable=True),
        sa.ForeignKeyConstraint(["league"], ["leagues.id"], name="fk_fixtures_league"),
        sa.ForeignKeyConstraint(["game"], ["games.id"], name="fk_fixtures_game"),
        sa.PrimaryKeyConstraint("league", "round", "board", "leg", name="pk_fixtures"),
    )
