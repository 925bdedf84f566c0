"""Notes which servers the process is in and when it last served them, and tells the host."""

from collections.abc import Collection

from sqlalchemy import delete, false, func, select, update

from engine.store import downtime
from engine.store.tables import CauseRow, GameRow, ServerRow, SettingRow, Status
from engine.store.transaction import Shards, Transaction

CAUSES_ARE_KEPT = 86400  # seconds; Discord repeats no interaction so late


def recall(tx: Transaction, key: str) -> str | None:
    row = tx.session.get(SettingRow, key)
    return row.value if row else None


def remember(tx: Transaction, key: str, value: str) -> None:
    tx.session.merge(SettingRow(key=key, value=value))


def server_row(tx: Transaction, server: int) -> ServerRow:
    tx.memo.server = server
    tx.give_back_downtime(server)  # or a timer that is set now would be moved on with the rest
    if not (row := tx.session.get(ServerRow, server)):
        tx.session.add(row := ServerRow(id=server, seen=tx.now, house={}))
        tx.session.flush()
    return row


def note_membership(tx: Transaction, shards: Shards, servers: Collection[int]) -> None:
    """Games rest while the bot is out of their server, and go on if it is invited back."""
    for server in tx.session.scalars(select(ServerRow).where(shards.hold(ServerRow.id))).all():
        server.removed = server.id not in servers


def note_service(tx: Transaction, servers: Collection[int]) -> None:
    """The heartbeat: the bot is serving these now."""
    downtime.account_for(tx.session, servers, tx.uptime or downtime.Uptime(), tx.now)


def note_uptime(tx: Transaction, shards: Shards) -> None:
    tx.session.execute(delete(CauseRow).where(CauseRow.time < tx.now - CAUSES_ARE_KEPT))
    for shard in shards.own:
        remember(tx, f"swept:{shard}", str(tx.now))


def since_last_sweep(tx: Transaction, shards: Shards) -> float | None:
    """Seconds, for the shard that has waited longest; none if one has never been swept."""
    swept = [recall(tx, f"swept:{shard}") for shard in shards.own]
    return tx.now - min(map(float, filter(None, swept))) if all(swept) else None


def games_by_status(tx: Transaction) -> dict[Status, int]:
    query = select(GameRow.status, func.count()).group_by(GameRow.status)
    return dict(tx.session.execute(query).all())


def check_writable(tx: Transaction) -> None:
    tx.session.execute(update(SettingRow).where(false()).values(value=""))
