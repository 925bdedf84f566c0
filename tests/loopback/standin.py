"""Discord's HTTP API over simcord's backend, with the refusals that `Strict` adds."""

import asyncio
import io
import json
import re
import secrets
import time
from collections import deque
from datetime import UTC, datetime
from typing import NamedTuple

from aiohttp import web
from simcord import BackendError
from simcord.backend import Backend
from simcord.http import router

from tests.bot.strict import ANY_THREAD, Strict
from tests.loopback.gateway import Gateway
from tests.loopback.weather import Weather, as_json

HOST = "127.0.0.1"
API = "/api/v10"
BY_ITS_OWN_TOKEN = re.compile(r"/(?:interactions|webhooks)/\d+/([^/]+)")
NEW_THREADS, THREADS_WINDOW = 50, 300  # so many in so many seconds
STARTING_UP = ("/users/@me", "/oauth2/", "/applications/", "/gateway/")


class Upload(NamedTuple):
    filename: str
    description: str | None
    fp: io.BytesIO
    whole: bytes


class WallClock:
    def now(self):
        return datetime.now(UTC)


class StandIn:
    def __init__(self, weather=None, *, nonces=True):
        self.weather = weather or Weather()
        self.token = f"stand.in.{secrets.token_hex()}"
        self.backend = Backend(clock=WallClock())
        self.backend.transcript = self.backend.http_requests = deque(maxlen=0)
        self.backend.subscribers.append(self._emit)
        self.gateway = Gateway(self.backend, self.token)
        self.strict = Strict(router.dispatch, time.monotonic, nonce_lasts=120 if nonces else 0)
        self.identifies_left = 1000
        self.buckets = False  # whether new threads are rationed, which no soak could wait for
        self._new_threads = {}  # for each channel, when its window began and how many it has had
        self.asked = {}  # by the interaction's token
        self.pictures = []  # when each pictured post arrived, and in which channel
        self.keeps_one_in, self.kept = 0, []  # of the pictures, if any are wanted whole

    async def __aenter__(self):
        app = web.Application(client_max_size=25 << 20)
        app.router.add_get("/", self.gateway.connect)
        app.router.add_route("*", API + "/{path:.*}", self._request)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, HOST, 0, backlog=1024).start()
        port = self._runner.addresses[0][1]
        self.api_url, self.gateway.url = f"http://{HOST}:{port}{API}", f"ws://{HOST}:{port}/"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def posts(self, channel):
        """What everybody can see in a channel, oldest first."""
        return [each for each in self.backend.messages[channel].values() if not each.is_ephemeral]

    def _emit(self, event, data):
        self.gateway.emit(event, data)
        if (delay := self.weather.echo()) is not None:
            asyncio.get_running_loop().call_later(delay, self.gateway.emit, event, data)
            if event == "INTERACTION_CREATE":
                self.asked[data["token"]].repeated = True

    async def _request(self, request):
        path = request.path.removeprefix(API)
        try:
            body, files = _read(request.headers.get("Content-Type", ""), await request.read())
        except ConnectionError:  # the bot was killed in mid-sentence
            return web.Response(status=400)
        own_token = BY_ITS_OWN_TOKEN.match(path)
        if not own_token and request.headers.get("Authorization") != f"Bot {self.token}":
            return as_json({"message": "401: Unauthorized", "code": 0}, 401)
        fault = None if path.startswith(STARTING_UP) else self.weather.fault(path)
        if fault and not fault.endswith("after"):
            return await self.weather.strike(fault, request)
        try:
            answer = self._answer(request.method, path, body, dict(request.query), files)
        except BackendError as error:
            return as_json(error.to_json(), error.status)
        if own_token:
            self.asked[own_token[1]].hear(body)
        if fault:
            return await self.weather.strike(fault, request)
        if answer is None:
            return web.Response(status=204)
        return as_json(answer, **self._bucket(path))

    def _bucket(self, path):
        """The headers from which discord.py learns how many requests it has left."""
        if not (self.buckets and (found := ANY_THREAD.match(path))):
            return {}
        now = time.monotonic()
        began, made = self._new_threads.get(found[1], (now, 0))
        if now - began >= THREADS_WINDOW:
            began, made = now, 0
        self._new_threads[found[1]] = (began, made + 1)
        return {
            "X-RateLimit-Bucket": "threads",
            "X-RateLimit-Limit": str(NEW_THREADS),
            "X-RateLimit-Remaining": str(NEW_THREADS - made - 1),
            "X-RateLimit-Reset-After": str(began + THREADS_WINDOW - now),
        }

    def _answer(self, method, path, body, params, files):
        if path == "/gateway/bot":
            left = self.identifies_left - self.gateway.identifies
            limit = {"total": 1000, "remaining": left, "reset_after": 86_400_000}
            limit["max_concurrency"] = 1
            return {"url": self.gateway.url, "shards": 1, "session_start_limit": limit}
        answer = self.strict(self.backend, method, path, json=body, params=params, files=files)
        if path.startswith("/channels/") and any(f.filename.endswith(".png") for f in files):
            self.pictures.append((time.monotonic(), int(path.split("/")[2])))
            if self.keeps_one_in and len(self.pictures) % self.keeps_one_in == 0:
                self.kept.append(files[0].whole)
        return answer


def _read(content_type, data):
    """A request's JSON and its files. The backend gets only the first bytes of a picture."""
    if not content_type.startswith("multipart/"):
        return json.loads(data) if data else None, []
    boundary = b"\r\n--" + content_type.partition("boundary=")[2].encode()
    first, *others = (part.partition(b"\r\n\r\n")[2] for part in data.split(boundary)[:-1])
    body = json.loads(first)
    described = (body.get("data") or body.get("message") or body)["attachments"]
    return body, [
        Upload(about["filename"], about.get("description"), io.BytesIO(_kept(content)), content)
        for about, content in zip(described, others, strict=True)
    ]


def _kept(content):
    return content[:32] if content.startswith(b"\x89PNG") else content
