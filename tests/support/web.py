"""A real `crownhead serve`, and clients that speak to it as the page does."""

import json
import queue
import random
import re
import secrets
import subprocess
import threading

import httpx
from websockets.sync.client import connect

from .commands import CROWNHEAD, PATIENCE

FIRST_POSITION = "W:WK19,K23:B12,K28"


class Server:
    def __init__(self, games, *options):
        self.games, self._options, self.port = games, options, 0
        self.start()
        # A pool that trims its idle connections may close one that another thread has just been given.
        untrimmed = httpx.Limits(max_connections=None, max_keepalive_connections=None)
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False, limits=untrimmed)

    def start(self):
        """Start it, on the same port as before if this is a restart."""
        command = [CROWNHEAD, "serve", "--port", self.port, "--games", self.games, *self._options]
        self.process = subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, encoding="utf-8")
        self.log, urls = [], queue.Queue()
        self._reader = threading.Thread(target=self._read_log, args=[urls], daemon=True)
        self._reader.start()
        self.url = urls.get(timeout=PATIENCE)
        assert self.url, self.log
        self.owners_url = urls.get(timeout=PATIENCE)
        self.port = httpx.URL(self.url).port

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        assert "Traceback" not in "".join(self.log), "".join(self.log)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.http.close()
        self.kill()

    def socket(self, path, **options):
        url = f"ws://127.0.0.1:{self.port}/internal{path}"
        return connect(url, proxy=None, open_timeout=PATIENCE, max_queue=None, **options)

    def new_game(self, mode="local", **choices):
        return Player(self, self.http.post("/internal/games", json={"mode": mode, **choices}))

    def linked_players(self, **choices):
        first = self.new_game("link", **choices)
        return first, Player(self, self.http.post(f"{first.path}/join", json={}))

    def _read_log(self, urls):
        with self.process.stderr as lines:
            for line in lines:
                self.log.append(line)
                if found := re.search(r"http://[\d.:]+(/owner\S+)?", line):
                    urls.put(found[0])
        urls.put(None)


class Player:
    def __init__(self, server, response):
        seated = response.raise_for_status().json()
        self._server, self.token, self.colors = server, seated["token"], seated["colors"]
        self.id = seated["game"]["id"]
        self.path = f"/internal/games/{self.id}"

    def game(self):
        return self._server.http.get(self.path).raise_for_status().json()

    def pdn(self):
        return self._server.http.get(f"{self.path}/pdn").raise_for_status().text

    def watch(self):
        return self._server.socket(f"/games/{self.id}/watch")

    def send(self, action, **body):
        """What the edit must name, and the test does not, is named as the page would."""
        if action != "move":
            game = self.game()
            color = self.colors[0] if len(self.colors) == 1 else game["position"]["turn"]
            ply = game["take_back_to"] or 0 if action == "take-back" else game["ply"]
            body = {"color": color, **body} if action in ("resign", "name") else {"ply": ply, **body}
        headers = {"Authorization": f"Bearer {self.token}"}
        return self._server.http.post(f"{self.path}/{action}", json=body, headers=headers)

    def play(self, *moves):
        game = self.game()
        for move in moves:
            game = self.send("move", move=move, ply=len(moves_of(game))).raise_for_status().json()
        return game

    def await_ply(self, ply):
        with self.watch() as socket:
            return await_message(socket, lambda game: len(moves_of(game)) >= ply)


class Student:
    """A browser with a token of its own, in the study room."""

    def __init__(self, server, token=None):
        self._http, self._headers = server.http, {"Authorization": f"Bearer {token or secrets.token_hex(32)}"}

    def get(self, path):
        return self._http.get(f"/internal{path}", headers=self._headers)

    def post(self, path, content=None, **body):
        sent = {"json": body} if content is None else {"content": content}
        return self._http.post(f"/internal{path}", headers=self._headers, **sent)

    def load(self, text):
        return job_result(self.post("/files", text))

    def open(self, **origin):
        return self.post("/studies", **origin).raise_for_status().json()

    def begin(self, **origin):
        study = self.open(**origin)
        self.post(f"/studies/{study['id']}/begin", tree=study["tree"]).raise_for_status()
        return self.view(study)

    def view(self, study):
        return self.get(f"/studies/{study['id']}").raise_for_status().json()

    def send(self, study, name, tab="one", **body):
        if name == "move":
            body.setdefault("step", random.getrandbits(48) + 1)
        return self.post(f"/studies/{study['id']}/{name}", tab=tab, **body)

    def change(self, study, name, **body):
        self.send(study, name, **body).raise_for_status()
        return self.view(study)

    def pdn(self, study):
        return self.get(f"/studies/{study['id']}/pdn").raise_for_status().text


def job_result(response):
    *_, last = map(json.loads, response.raise_for_status().text.splitlines())
    return last.get("result") or last["error"]


def moves_of(game):
    return [position["move"]["text"] for position in game["history"][1:]]


def steps_of(study):
    """The comments of each move, by its text."""
    return {step["move"]: step["comments"] for step in study["tree"]["steps"]}


def await_message(socket, condition=bool):
    while not condition(message := json.loads(socket.recv(PATIENCE))):
        pass
    return message


def refusal(response):
    return response.status_code, response.json()["error"]
