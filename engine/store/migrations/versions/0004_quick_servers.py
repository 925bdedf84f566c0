"""A server can make its games quick."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("servers", sa.Column("quick", sa.Boolean(), nullable=True))
