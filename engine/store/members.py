"""What is kept about a member beyond their games: the standing orders that they start with."""

from collections.abc import Iterable

from engine.core.orders import SetStanding
from engine.core.standing import Standing
from engine.formats import saving
from engine.store.tables import MemberRow
from engine.store.transaction import Denied, Transaction


def default_standing(tx: Transaction, member: int) -> Standing:
    row = tx.session.get(MemberRow, member)
    return saving.load(row.standing, Standing) if row else Standing()


def set_default_standing(tx: Transaction, member: int, orders: Iterable[SetStanding]) -> Standing:
    standing = default_standing(tx, member)
    for order in orders:
        if order.unit is not None:
            raise Denied("A unit belongs to one game, so its standing order cannot be a default.")
        standing = standing.changed(order)
    tx.session.merge(MemberRow(id=member, standing=saving.dump(standing)))
    return standing
