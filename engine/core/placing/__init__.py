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

from engine.core.placing.army import plan_army
from engine.core.placing.charging import Onset, can_charge, plan_charge
from engine.core.placing.course import travel_distance
from engine.core.placing.deploying import plan_deploy
from engine.core.placing.fleeing import plan_flight
from engine.core.placing.foothold import Chargers
from engine.core.placing.mobility import can_move
from engine.core.placing.moving import plan_move
from engine.core.placing.plan import Gait, Plan, trail
from engine.core.placing.precedence import foremost_first
from engine.core.placing.regrouping import plan_regroup
from engine.core.placing.setting_down import all_get_out, nearest_free_ground, plan_disembark

__all__ = [
    "Chargers",
    "Gait",
    "Onset",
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
