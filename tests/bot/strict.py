"""The refusals of Discord that simcord lets through, added to its router."""

import json
import re

from simcord import BackendError
from simcord.intents import required_intent

MESSAGES = re.compile(r"/channels/(\d+)/messages$")
IN_A_CHANNEL = re.compile(r"/channels/(\d+)/")
A_CHANNEL = re.compile(r"/channels/(\d+)$")
NEW_THREAD = re.compile(r"/channels/\d+/messages/(\d+)/threads$")
ANY_THREAD = re.compile(r"/channels/(\d+)(?:/messages/\d+)?/threads$")
COMMANDS = re.compile(r"/applications/\d+/commands$")
REACTORS = re.compile(r"/channels/\d+/messages/\d+/reactions/[^/]+$")
ENTRY_POINT = 4  # a type of command
LARGEST_FILE = 10 * 1024 * 1024


def intent_needed(event, payload, bot):
    """Discord tells a bot of its own roles without the members intent."""
    own = event == "GUILD_MEMBER_UPDATE" and int(payload["user"]["id"]) == bot
    return None if own else required_intent(event, payload)


class Strict:
    """Wraps `simcord.http.router.dispatch`. `now` tells the time, by which nonces lapse."""

    def __init__(self, dispatch, now, nonce_lasts=120):
        self._dispatch, self._now, self._nonce_lasts = dispatch, now, nonce_lasts
        self._nonces = {}
        self.breaches = []  # limits that the bot should never have run into
        self.forbidden = 0  # answers that count toward Discord's ban on invalid requests
        self.automod = None  # a word that no message may hold
        self.lose_answers = 0  # so many sends go through, and then time out
        self.refused_names = {}  # for each word that no thread's name may hold, the error's code
        self.want_tags = set()  # forums that take no post without a tag
        self.uploads_limited = False
        self.entry_point = None  # the command that an application with Activities is given

    def __call__(self, backend, method, path, **request):
        try:
            return self._answer(backend, method, path, request)
        except BackendError as error:
            self.forbidden += error.status == 403
            raise

    def _answer(self, backend, method, path, request):
        body = request.get("json") if isinstance(request.get("json"), dict) else {}
        files = request.get("files") or []
        self._check_sizes(body, files)
        if files and self.uploads_limited:
            raise BackendError(
                403, 400001, "Access to file uploads has been limited for this guild"
            )
        if COMMANDS.match(path) and self.entry_point:
            return self._with_entry_point(backend, method, path, request)
        if method == "POST" and (parent := ANY_THREAD.match(path)):
            self._check_new_thread(backend.get_channel(int(parent[1])), body)
        if method == "PATCH" and (edited := A_CHANNEL.match(path)):
            channel = backend.get_channel(int(edited[1]))
            if channel.thread_metadata and channel.owner_id == backend.bot_user.id:
                return self._rename(backend, path, channel, body)
        sending = method == "POST" and MESSAGES.match(path)
        if method != "GET" and (found := IN_A_CHANNEL.match(path)):
            self._check_channel(backend, backend.get_channel(int(found[1])), sending, files)
        if (anchor := NEW_THREAD.match(path)) and int(anchor[1]) in backend.channels:
            raise BackendError(400, 160004, "A thread has already been created for this message")
        if sending:
            return self._send(backend, path, body, request)
        answer = self._dispatch(backend, method, path, **request)
        if method == "GET" and REACTORS.match(path):
            params = request.get("params") or {}
            later = [user for user in answer if int(user["id"]) > int(params.get("after", 0))]
            page = min(int(params.get("limit", 25)), 100)
            return sorted(later, key=lambda user: int(user["id"]))[:page]
        return answer

    def _send(self, backend, path, body, request):
        if self.automod and self.automod in (body.get("content") or ""):
            raise BackendError(400, 200000, "Message was blocked by automatic moderation")
        nonce = body.get("nonce") if body.get("enforce_nonce") else None
        self._require(len(str(nonce)) <= 25, "a nonce of over 25 characters")
        when, first = self._nonces.get(nonce, (None, None))
        if first and self._now() - when < self._nonce_lasts:
            return json.loads(first)
        sent = self._dispatch(backend, "POST", path, **request)
        if nonce is not None:
            self._nonces[nonce] = (self._now(), json.dumps(sent))
        if self.lose_answers:
            self.lose_answers -= 1
            raise TimeoutError
        return sent

    def _rename(self, backend, path, thread, body):
        """A thread's creator may rename and reopen it. simcord asks for Manage Channels."""
        self._check_channel(backend, thread, body.get("archived") is False, [])
        self._check_new_thread(thread, body)
        thread.name = body["name"]
        return self._dispatch(backend, "GET", path)

    def _with_entry_point(self, backend, method, path, request):
        if method == "PUT":
            kept = [each for each in request["json"] if each.get("type") == ENTRY_POINT]
            if [each.get("handler") for each in kept] != [self.entry_point["handler"]]:
                raise BackendError(400, 50240, "You cannot remove this app's Entry Point command")
            request = request | {"json": [each for each in request["json"] if each not in kept]}
        return [*self._dispatch(backend, method, path, **request), self.entry_point]

    def _check_new_thread(self, parent, body):
        for word, code in self.refused_names.items():
            if word in body["name"]:
                raise BackendError(400, code, "The name contains words that are not allowed")
        tags = {str(tag) for tag in body.get("applied_tags") or []}
        if parent.id in self.want_tags and not tags:
            raise BackendError(400, 40067, "A tag is required to create a forum post")
        if any(tag["moderated"] and str(tag["id"]) in tags for tag in parent.available_tags):
            raise BackendError(403, 50013, "Missing Permissions")

    def _check_channel(self, backend, channel, sending, files):
        if thread := channel.thread_metadata:
            if thread.locked:
                raise BackendError(403, 160005, "Thread is locked")
            if thread.archived and not sending:
                raise BackendError(400, 50083, "Thread is archived")
            thread.archived = False
        if files and channel.guild_id:
            bot = backend.bot_user.id
            backend.require_permissions(channel.guild_id, bot, channel.id, "attach_files")

    def _check_sizes(self, body, files):
        choices = (body.get("data") or {}).get("choices") or []
        self._require(len(choices) <= 25, "over 25 choices")
        for choice in choices:
            fits = 1 <= len(choice["name"]) <= 100 and len(str(choice["value"])) <= 100
            self._require(fits, "a choice of over 100 characters")
        self._require(len(files) <= 10, "over 10 files")
        for file in files:
            self._require(len(file.description or "") <= 1024, "alt text of over 1024 characters")
            self._require(file.fp.getbuffer().nbytes <= LARGEST_FILE, "a file of over 10 MiB")

    def _require(self, holds, breach):
        if not holds:
            self.breaches.append(breach)
            raise BackendError(400, 50035, f"Invalid Form Body: {breach}")
