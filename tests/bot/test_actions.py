import inspect
import re
from collections import Counter

from bot.cogs.taps import HANDLERS, OF_NO_GAME
from bot.views import actions


def test_every_action_has_a_name_and_a_handler_of_its_own():
    """By the source, since a second definition would silently replace the first."""
    defined = re.findall(r'^\w+ = Action\("(\w+)"', inspect.getsource(actions), re.MULTILINE)
    handled = Counter(action.name for action in (*HANDLERS, *OF_NO_GAME))
    assert handled == Counter(defined) == dict.fromkeys(defined, 1)
