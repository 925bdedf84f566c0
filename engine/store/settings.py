"""What the process itself remembers between runs."""

from engine.store.tables import SettingRow
from engine.store.transaction import Transaction


def recall(tx: Transaction, key: str) -> str | None:
    row = tx.session.get(SettingRow, key)
    return row.value if row else None


def remember(tx: Transaction, key: str, value: str) -> None:
    tx.session.merge(SettingRow(key=key, value=value))
