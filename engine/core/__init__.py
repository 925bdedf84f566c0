"""What both rule sets share: the table, the units, orders, dice and events."""
