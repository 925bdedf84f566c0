"""Copies every table from one database to another, of either kind, and checks the source."""

from sqlalchemy import Connection, MetaData, Table, func, inspect, select, text, update

from engine.core.refusals import BadSetup
from engine.store import leagues
from engine.store.connecting import migrate, revision_of
from engine.store.tables import Base, DraftRow, GameRow, LibraryRow, MemberRow, PostRow, ServerRow

VERSION_TABLE = "alembic_version"
ROWS_AT_ONCE = 500


def copy(target: Connection, source: Connection) -> int:
    """Fill an empty database, at the source's own revision. Returns the number of games."""
    migrate(target, revision_of(source))
    theirs, ours = MetaData(), MetaData()
    theirs.reflect(source)
    ours.reflect(target)
    for table in ours.sorted_tables:
        if table.name != VERSION_TABLE and table.name in theirs.tables:
            everything = select(theirs.tables[table.name]).execution_options(yield_per=ROWS_AT_ONCE)
            for rows in source.execute(everything).mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in rows])
            _number_on(target, table)
    return target.scalar(select(func.count(GameRow.id))) or 0


def restore(target: Connection, source: Connection) -> int:
    """Put a backup in place of whatever Warpost has kept here, and bring it up to date."""
    revision_of(target)
    Base.metadata.drop_all(target)
    target.execute(text(f"DROP TABLE IF EXISTS {VERSION_TABLE}"))
    games = copy(target, source)
    migrate(target)
    # What was waiting when the backup was made has probably been sent since.
    target.execute(update(PostRow).values(first_tried=PostRow.created))
    unfinished = GameRow.status.in_(["open", "live"])
    target.execute(update(GameRow).where(unfinished).values(restored=True))
    leagues.note_restore(target)
    return games


def is_in_use(connection: Connection) -> bool:
    """Whether it holds anything that people would miss."""
    present = inspect(connection).get_table_names()
    return any(
        connection.scalar(select(func.count()).select_from(rows))
        for rows in (ServerRow, LibraryRow, DraftRow, MemberRow)
        if rows.__tablename__ in present
    )


def _number_on(target: Connection, table: Table) -> None:
    """SQLite goes on from the highest number by itself, and PostgreSQL has to be told it."""
    if target.dialect.name == "postgresql" and (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        target.execute(select(func.setval(sequence, func.max(column))))


def check_sound(connection: Connection) -> None:
    """SQLite's own check of its file. PostgreSQL looks after itself."""
    if connection.dialect.name == "sqlite":
        verdict = str(connection.scalar(text("PRAGMA quick_check(1)")))
        if verdict != "ok":
            raise BadSetup(
                f"{connection.engine.url.database} is damaged: {verdict.splitlines()[-1]}"
            )
