"""Discord's bad days: which request fails, and how."""

import asyncio
import json
import random
from collections import Counter

from aiohttp import web

# Those that come "after" strike once the request has taken effect.
FAULTS = ("429", "429 from the edge", "500", "503", "504 after", "503 after", "silence after")
DROPS = ("cut", "cut", "reconnect", "reconnect", "forget")


class Weather:
    def __init__(self, seed=0, failing=0.0, repeating=0.0):
        """`failing` is the share of requests that fail; `repeating`, of events that come twice."""
        self.chance = random.Random(seed)
        self.failing, self.repeating = failing, repeating
        self.seen = Counter()
        self._foretold = []

    def foretell(self, fault, part_of_path):
        """Have the next request whose path holds these words fail in this way."""
        self._foretold.append((fault, part_of_path))

    def fault(self, path):
        if due := next((each for each in self._foretold if each[1] in path), None):
            self._foretold.remove(due)
            return due[0]
        if self.chance.random() >= self.failing:
            return None
        self.seen[fault := self.chance.choice(FAULTS)] += 1
        return fault

    def echo(self):
        """After how many seconds an event comes again, if it does."""
        if self.chance.random() >= self.repeating:
            return None
        self.seen["repeated event"] += 1
        return self.chance.choice([0, self.chance.uniform(0, 8)])

    def drop(self):
        self.seen["dropped gateway"] += 1
        return self.chance.choice(DROPS)

    async def strike(self, fault, request):
        if fault == "429":
            wait = {"retry_after": self.chance.uniform(0.05, 0.8), "global": False}
            return as_json(wait, 429, Via="1.1 google")
        if fault == "garbled":
            request.transport.write(b"No HTTP at all\r\n\r\n")
            request.transport.close()
            return web.Response()
        if fault == "silence after":
            await asyncio.sleep(self.chance.uniform(0, 3))
            if request.transport:
                request.transport.abort()
            return web.Response()
        return web.Response(status=int(fault[:3]), text="upstream trouble")


def as_json(body, status=200, **headers):
    """discord.py takes a body for JSON only if its type names no charset."""
    headers["Content-Type"] = "application/json"
    return web.Response(status=status, body=json.dumps(body).encode(), headers=headers)
