"""Every kind of control that the bot has."""

from bot.views.controls import Action

# On a challenge, and in the private choice of an army
ACCEPT = Action("accept")
DECLINE = Action("decline")
ARMIES = Action("armies")
INSPECT = Action("inspect")
PICK_ARMY = Action("army", "in place")
TAKE_ARMY = Action("take", "in place")

# On a game's posts
ANSWER = Action("answer")
TELL_STORY = Action("story", "modal")
STORY_TOLD = Action("told")
OPEN_PANEL = Action("orders")
END = Action("end")
CLAIM = Action("claim")
BOARD = Action("board")
ODDS = Action("odds")
WATCH = Action("watch")
REPLAY = Action("replay")
REMATCH = Action("rematch")

# In private answers
ORDERS_TYPED = Action("typed")
END_ANYWAY = Action("anyway", "in place")
STANDING = Action("standing")
SET_STANDING = Action("stand", "in place")
DROP_DEFENCE = Action("drop", "in place")

# Under a question about a step that cannot be taken back
END_GAME = Action("finish", "in place")
TAKE_CLAIM = Action("claimed", "in place")
REFEREE_END = Action("close", "in place")
REFEREE_REWIND = Action("rewind", "in place")
DELETE = Action("delete", "in place")
CANCEL = Action("cancel", "in place")

# In the panel
UNIT = Action("unit", "in place")
SEVERAL = Action("several", "in place")
SQUARE = Action("square", "in place")
PREVIEW = Action("try", "in place")
CONFIRM = Action("do", "in place")
UNDO = Action("undo", "in place")
