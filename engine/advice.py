"""What would work instead of an attack that was refused.

Advice is tried on the referee before it is given, so it holds no rule and cannot be wrong.
"""

from engine.core import orders as o
from engine.core.prose import inches
from engine.core.state import State
from engine.trying import accepted, rehearsed


def advice(state: State, refused: o.Assault) -> str:
    """A sentence to append to the refusal, or nothing if the unit has no way to attack now."""
    charge = o.Charge(refused.unit, refused.target)
    if refused != charge and accepted(state, charge):
        return f" It can charge: “{charge}”."
    move = o.Move((refused.unit,), o.Toward(refused.target))
    if (moved := rehearsed(state, move)) and accepted(moved, refused):
        reach = min(model.profile.move for model in state.party_models(state.units[refused.unit]))
        return f" It can still move {inches(reach)}. Try “{move}; {refused}”."
    return ""
