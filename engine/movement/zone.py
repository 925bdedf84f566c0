"""Roles in deployment."""

from engine.movement.deploying import LONG_RANGE, Role, role_of

__all__ = ["LONG_RANGE", "Role", "role_of"]
