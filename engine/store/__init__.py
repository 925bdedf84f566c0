"""The saved games. Each function that changes anything takes the Transaction that it runs in."""
