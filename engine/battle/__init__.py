"""The points-based battle game and Cross the Bridge, one file a rule."""
