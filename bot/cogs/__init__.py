"""Slash commands and listeners: parse, call, answer."""

from bot.cogs.following import Following
from bot.cogs.games import Games
from bot.cogs.help import Help
from bot.cogs.library import Shelves
from bot.cogs.looking import Looking
from bot.cogs.orders import Orders
from bot.cogs.pace import Pace
from bot.cogs.reach import Reach
from bot.cogs.refereeing import Refereeing
from bot.cogs.server import Server
from bot.cogs.sweep import Sweep
from bot.cogs.taps import Taps
from bot.cogs.votes import Votes

COGS = (
    Games,
    Orders,
    Looking,
    Pace,
    Refereeing,
    Following,
    Shelves,
    Server,
    Help,
    Taps,
    Votes,
    Reach,
    Sweep,
)
