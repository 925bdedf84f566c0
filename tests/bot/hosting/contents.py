"""Everything in a database, for comparing and for searching."""

import zlib

from sqlalchemy import select

from engine.store.tables import Base


def rows(tx):
    return {
        table.name: tx.session.execute(select(table).order_by(*table.primary_key)).all()
        for table in Base.metadata.sorted_tables
    }


def text(tx):
    """With every blob unpacked."""
    values = (value for table in rows(tx).values() for row in table for value in row)
    return "\n".join(zlib.decompress(v).decode() if type(v) is bytes else str(v) for v in values)
