"""Discord's gateway: sessions that identify, resume, and get their shard's events."""

import asyncio
import json
import secrets
from dataclasses import dataclass, field

import discord
from aiohttp import WSMsgType, web
from simcord.backend import serializers
from simcord.intents import required_intent

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, RECONNECT = 0, 1, 2, 6, 7
INVALID_SESSION, HELLO, HEARTBEAT_ACK = 9, 10, 11
BAD_TOKEN = 4004


class Link:
    """One websocket. Frames are queued, so that the backend can emit without awaiting."""

    def __init__(self, socket, transport):
        self.socket, self.transport = socket, transport
        self.frames = asyncio.Queue()

    def send(self, op, data=None):
        self.frames.put_nowait(json.dumps({"op": op, "d": data}))

    async def pump(self):
        try:
            while True:
                await self.socket.send_str(await self.frames.get())
        except ConnectionError:
            return


@dataclass
class Session:
    intents: discord.Intents
    shard: int
    shards: int
    link: Link | None
    id: str = field(default_factory=secrets.token_hex)
    history: list[str] = field(default_factory=list)

    def holds(self, guild):
        return (guild >> 22) % self.shards == self.shard

    def dispatch(self, event, data):
        frame = {"op": DISPATCH, "t": event, "s": len(self.history) + 1, "d": data}
        self.history.append(json.dumps(frame))
        if self.link:
            self.link.frames.put_nowait(self.history[-1])


class Gateway:
    def __init__(self, backend, token):
        self.backend, self.token = backend, token
        self.url = ""
        self.sessions = {}  # by shard
        self.identifies = 0
        self.closes = []  # the codes with which the bot has hung up
        self.silent = False  # it takes connections, and says nothing on them
        self.connections = 0

    def serves(self, guild):
        return any(each.link and each.holds(guild) for each in self.sessions.values())

    def emit(self, event, data):
        intent = required_intent(event, data)
        for session in self.sessions.values():
            wanted = intent is None or getattr(session.intents, intent)
            if wanted and session.holds(int(data.get("guild_id") or 0)):
                session.dispatch(event, data)

    def drop(self, how):
        """`cut` the wire, ask for a `reconnect`, or cut it and `forget` the session."""
        for session in list(self.sessions.values()):
            if link := session.link:
                session.link = None
                link.send(RECONNECT) if how == "reconnect" else link.transport.abort()
            if how == "forget":
                del self.sessions[session.shard]

    async def connect(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        link = Link(socket, request.transport)
        pump = asyncio.create_task(link.pump())
        self.connections += 1
        if not self.silent:
            link.send(HELLO, {"heartbeat_interval": 41250})
        try:
            while (message := await socket.receive()).type is WSMsgType.TEXT:
                await self._hear(link, **json.loads(message.data))
            if message.type is WSMsgType.CLOSE:
                self.closes.append(message.data)
        finally:
            pump.cancel()
            for session in self.sessions.values():
                if session.link is link:
                    session.link = None
        return socket

    async def _hear(self, link, op, d):
        if op == HEARTBEAT:
            # An answer that came at once would overtake discord.py's note of when it asked.
            asyncio.get_running_loop().call_later(0.2, link.send, HEARTBEAT_ACK)
        elif op in (IDENTIFY, RESUME) and d["token"] != self.token:
            await link.socket.close(code=BAD_TOKEN)
        elif op == IDENTIFY:
            self._identify(Session(discord.Intents(d["intents"]), *d["shard"], link))
        elif op == RESUME:
            self._resume(link, d["session_id"], d["seq"])

    def _identify(self, session):
        self.identifies += 1
        self.sessions[session.shard] = session
        guilds = [guild for guild in self.backend.guilds.values() if session.holds(guild.id)]
        ready = {
            "v": 10,
            "user": serializers.user_payload(self.backend.bot_user),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": [session.shard, session.shards],
            "application": {"id": str(self.backend.application_id), "flags": 0},
        }
        session.dispatch("READY", ready)
        for guild in guilds:
            session.dispatch("GUILD_CREATE", serializers.guild_create_payload(self.backend, guild))

    def _resume(self, link, session_id, seen):
        session = next((each for each in self.sessions.values() if each.id == session_id), None)
        if session is None:
            link.send(INVALID_SESSION, False)
            return
        session.link = link
        for frame in session.history[seen or 0 :]:
            link.frames.put_nowait(frame)
        session.dispatch("RESUMED", {})
