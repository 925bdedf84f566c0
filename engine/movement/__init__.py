"""Where models end up when a unit moves, charges, flees, gets out or deploys.

After every move, with positions rounded to 0.01":

1. no model has gone farther than its allowance, by a path on which its whole base clears lava,
   walls, the blockade and enemy bases;
2. every base is on the table and on solid ground, and no two overlap;
3. a unit that was together still is.

A unit as a whole follows a `course`. It keeps its shape if it can (`shifting`), and otherwise each
model finds its own way and place (`reshaping`, through `manoeuvre`, `ways` and `room`). Searches
are bounded by counts, never by time, so the same position always gives the same plan.
"""

from engine.movement.charging import ChargeAttempt, Chargers, can_charge, plan_charge
from engine.movement.course import travel_distance
from engine.movement.deploying import plan_army, plan_deploy
from engine.movement.disembarking import all_get_out, plan_disembark
from engine.movement.forced_moves import plan_flight, plan_regroup
from engine.movement.ground import nearest_free_ground
from engine.movement.marching import foremost_first
from engine.movement.moving import can_move, plan_move
from engine.movement.plan import Gait, Plan, trail

__all__ = [
    "ChargeAttempt",
    "Chargers",
    "Gait",
    "Plan",
    "all_get_out",
    "can_charge",
    "can_move",
    "foremost_first",
    "nearest_free_ground",
    "plan_army",
    "plan_charge",
    "plan_deploy",
    "plan_disembark",
    "plan_flight",
    "plan_move",
    "plan_regroup",
    "trail",
    "travel_distance",
]
