"""What importing a roster costs, and that ten times the roster costs about ten times as much.

Run it with `python -m benchmarks.rosters`.
"""

import time
import tracemalloc

from engine.content.importing import import_army
from tests.engine.content.rosters import gear, models, profile, roster, row, squad, vehicle, zipped

ROUNDS = 9
SQUADS = 5  # with their transports, the 10 units and 55 models of a usual list
PROSE = "Catalogues repeat the text of a rule wherever it applies. " * 12


def a_squad():
    kit = [
        gear("Rifle", "Rapid Fire, Pinning"),
        gear("Knife", "Melee", "-", "User", "-"),
        *(row(name, profile(name, {"Description": PROSE})) for name in ("Plate", "Lamp", "Rope")),
    ]
    wardens = [models(1, "Warden", *kit, points=12) for _ in range(10)]
    return squad(*wardens, row("Cart", vehicle("Cart", Capacity=10), gear("Gun"), points=35))


def seconds(data):
    began = time.process_time()
    import_army(data)
    return time.process_time() - began


def peak_megabytes(data):
    tracemalloc.start()
    import_army(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main():
    print(f"{'form':8}{'kB':>14}{'ms':>14}{'time ratio':>12}{'peak MB':>14}")
    forms = {"XML": ("2.03", bytes), "zipped": ("2.03", zipped), "JSON": ("json", bytes)}
    for form, (version, pack) in forms.items():
        files = [pack(roster(*[a_squad()] * SQUADS * times, version=version)) for times in (1, 10)]
        # Taken in turns, so that a busy machine slows both alike.
        rounds = [[seconds(data) for data in files] for _ in range(ROUNDS)]
        usual, tenfold = map(min, zip(*rounds, strict=True))
        sizes = " / ".join(f"{len(data) / 1000:.0f}" for data in files)
        times = f"{usual * 1000:.0f} / {tenfold * 1000:.0f}"
        peaks = " / ".join(f"{peak_megabytes(data):.1f}" for data in files)
        print(f"{form:8}{sizes:>14}{times:>14}{tenfold / usual:>12.1f}{peaks:>14}")


if __name__ == "__main__":
    main()
