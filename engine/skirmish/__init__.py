"""The skirmish: squad combat with minifigs. Each rule's file declares its orders and decisions."""
