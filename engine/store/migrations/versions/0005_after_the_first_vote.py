"""How long a server's votes stay open after their first reaction."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("servers", sa.Column("after_first_vote", sa.BigInteger(), nullable=True))
