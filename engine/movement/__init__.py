"""Works out where models end up when a unit moves, charges, flees, gets out or deploys.

After every move, with positions rounded to 0.01":

1. no model has gone farther than its allowance, by a path on which its whole base clears lava,
   walls, the blockade and enemy bases;
2. every base is on the table and on solid ground, and no two overlap;
3. a unit that was together still is.

Searches are bounded by counts, never by time, so the same position always gives the same plan.
`docs/movement.md` says which module does what.
"""
