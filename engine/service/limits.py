"""How much a member and a server may have at once. Each is well above real use."""

GAMES_OF_A_MEMBER = 25  # live games and open challenges, in one server
CHALLENGES_OF_A_MEMBER = 10
GAMES_OF_A_SERVER = 500
ORDERS_A_MINUTE = 300
FOLLOWS_OF_A_SERVER = 100
FILES_OF_A_MEMBER = 50  # armies, and likewise scenarios, in one server
FILES_OF_A_SERVER = 1000
