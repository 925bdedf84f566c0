"""Where models end up when a unit moves, charges, flees, gets out or deploys."""

from engine.core.placing.plan import Gait, Plan, trail
from engine.core.placing.straight import (
    can_charge,
    can_move,
    foremost_first,
    nearest_free_ground,
    plan_army,
    plan_charge,
    plan_deploy,
    plan_disembark,
    plan_flight,
    plan_move,
    plan_regroup,
    travel_distance,
)

__all__ = [
    "Gait",
    "Plan",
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
