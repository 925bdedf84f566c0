"""Where a game stands, in the few words that a picture and its alt text share."""

from engine.core.scene import Scene
from engine.core.sides import Decision, player

ASKED: dict[Decision, str] = {
    "deploy": "{} deploys",
    "orders": "{}'s turn",
    "defence": "{}: parry or counter?",
    "suggestion": "{} suggests a mishap",
    "response": "{}: accept or dispute?",
    "ruling": "{} vote",
    "fling": "{} aims a fling",
    "split": "{}: fight or regroup?",
}


def turn_of(scene: Scene) -> str:
    return f"Turn {scene.turn} of {scene.turns}" if scene.turn else "Deployment"


def awaited(scene: Scene) -> str:
    """Who the game waits for and why, or who won it. Players are still to be named."""
    if scene.winner:
        return "A draw" if scene.winner == "draw" else f"{player(scene.winner)} wins"
    if scene.waiting is None:
        return ASKED["orders" if scene.turn else "deploy"].format(player(scene.side))
    who, decision = scene.waiting
    return ASKED[decision].format("Moderators" if who == "moderators" else player(who))
