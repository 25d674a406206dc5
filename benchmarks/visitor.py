"""HTTP clients that are light enough to run by the hundred on the machine that they measure."""

import json
from typing import Any
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener


class Visitor:
    def __init__(self, url: str, **headers: str) -> None:
        self.url, self.headers = url, headers
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def open(self, method: str, path: str, body: Any = None, *, form: bool = False) -> Any:
        kind = "application/x-www-form-urlencoded" if form else "application/json"
        content = None if body is None else (urlencode(body) if form else json.dumps(body)).encode()
        headers = self.headers | ({"Content-Type": kind} if content else {})
        return self._opener.open(Request(self.url + path, content, headers, method=method))

    def send(self, method: str, path: str, body: Any = None, *, form: bool = False) -> bytes:
        with self.open(method, path, body, form=form) as reply:
            return reply.read()


class Rater(Visitor):
    """Joins at once. `acknowledged` has each answer that the server said it had stored."""

    def __init__(self, url: str, link: str) -> None:
        super().__init__(url)
        reply = json.loads(self.send("POST", f"/api/v1{link}", {"consent": True}))
        self.headers["Authorization"] = f"Bearer {reply['key']}"
        self.trials, self.acknowledged, self._fetched = reply["trials"], {}, set()

    def vote(self) -> None:
        trial, label = self.trials[0]["id"], "good" if len(self.acknowledged) % 3 else "bad"
        answer = {"answers": {"tuning": label}, "seconds": 9.1, "heard_seconds": 8.2, "plays": 1}
        self.trials = json.loads(self.send("PUT", f"/api/v1/trials/{trial}/", answer))["trials"]
        self.acknowledged[trial] = label

    def fetch_sounds(self) -> None:
        """Each once, and one ahead, as the page does."""
        for url in {
            clip["url"] for trial in self.trials for clip in trial["clips"]
        } - self._fetched:
            assert self.send("GET", urlsplit(url).path)
            self._fetched.add(url)
