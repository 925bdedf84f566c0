"""The points-based battle game, and Cross the Bridge."""
