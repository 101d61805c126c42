"""Downloading models with the real client, from a stand-in for the hub on this machine."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants

from asrconf.errors import InputError
from asrconf.models import hub

NAME, COMMIT, SILENT = "someone/model", "c" * 40, "silent"
WEIGHTS = b"weights" * 100
FILES = {
    "config.json": b"{}",
    "tokenizer.json": b"[]",
    "model.safetensors": WEIGHTS,
    "pytorch_model.bin": b"a second copy",
    "onnx/config.json": b"of another format",
}


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves one model. It first gives each of its `failures`: a status and headers, or none."""
    state, stop = SimpleNamespace(failures=[], requests=[]), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            state.requests.append((self.path, self.headers["User-Agent"]))
            failure = state.failures.pop(0) if state.failures else (200, {})
            if failure == SILENT:
                stop.wait()
                return
            listing = {"id": NAME, "siblings": [{"rfilename": name} for name in FILES]}
            body = FILES.get(self.path.rpartition("/")[2], json.dumps(listing).encode())
            facts = {"ETag": hashlib.sha256(body).hexdigest(), "X-Repo-Commit": COMMIT}
            self.send_response(failure[0])
            for header in (facts | failure[1] | {"Content-Length": len(body)}).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body * (self.command == "GET"))

        do_GET = do_HEAD = answer  # noqa: N815

        def log_message(self, *given):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        address = f"http://127.0.0.1:{running.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
        monkeypatch.delenv("HF_TOKEN", raising=False)
        monkeypatch.setattr(hub, "RETRY_SECONDS", (0, 0))
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield state
        stop.set()
        running.shutdown()


@pytest.fixture(params=["plain", "xet"])
def cached(request, server, tmp_path):
    """A downloaded model. With Xet, the client links its blob on to one named by another hash."""
    folder = hub.locate(NAME)
    if request.param == "xet":
        blob, shared = (folder / "model.safetensors").resolve(), tmp_path / "blobs/ab" / ("ab" * 32)
        shared.parent.mkdir(parents=True)
        blob.symlink_to(blob.rename(shared))
    server.requests.clear()
    return folder


def test_only_the_needed_files_are_fetched_and_nothing_is_reported(server):
    names = {path.name for path in hub.locate(NAME).iterdir()}
    assert names == {"config.json", "tokenizer.json", "model.safetensors"}
    for path, agent in server.requests:
        assert NAME in path
        assert {part.split("/")[0] for part in agent.split("; ")} == {"unknown", "hf_hub", "python"}


def test_a_cached_model_loads_with_no_request(cached, server):
    assert (hub.locate(NAME), server.requests) == (cached, [])


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors"])
def test_a_half_downloaded_model_is_completed(cached, name):
    (cached / name).resolve().unlink()
    assert (hub.locate(NAME) / name).read_bytes() == FILES[name]


@pytest.mark.parametrize("damaged", [WEIGHTS[:-99], WEIGHTS[:-99] + bytes(99)], ids=["cut", "zero"])
def test_damaged_weights_are_named_with_the_remedy(cached, damaged):
    (weights := (cached / "model.safetensors").resolve()).write_bytes(damaged)
    with pytest.raises(InputError, match=f"damaged; delete {weights} to download them again"):
        hub.locate(NAME)


def test_a_busy_hub_is_asked_again(server):
    server.failures += [(429, {}), (503, {})]
    assert (hub.locate(NAME) / "model.safetensors").read_bytes() == WEIGHTS


def test_a_silent_hub_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.2)
    server.failures += [SILENT] * 3
    with pytest.raises(InputError, match="did not answer in time; try again later"):
        hub.locate(NAME)


@pytest.mark.parametrize(
    ("failure", "token", "cause", "requests"),
    [
        ((429, {}), "", "busy .HTTP 429.; try again later", 3),
        ((403, {"X-Error-Code": "GatedRepo"}), "", "log in", 1),
        ((401, {}), "", "no public model of that name", 1),
        ((401, {}), "stale", "access token, which may have expired", 1),
        ((403, {}), "", "HTTP 403.; give a folder", 1),
    ],
)
def test_a_refusal_gets_its_true_cause(server, monkeypatch, failure, token, cause, requests):
    monkeypatch.setenv("HF_TOKEN", token)
    server.failures += [failure] * 3
    with pytest.raises(InputError, match=cause):
        hub.locate(NAME)
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (OSError(28, "No space left on device"), "disk is too full"),
        (ConnectionError("Name or service not known"), "connect to the internet once"),
    ],
)
def test_a_failed_download_says_what_to_do(server, monkeypatch, error, advice):
    def fail(*given, **named):
        raise error

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(InputError, match=advice):
        hub.locate(NAME)


def test_a_presets_model_is_fetched_at_its_pinned_revision(server, monkeypatch):
    monkeypatch.setitem(hub.PINS, NAME, hub.Pin(COMMIT, hashlib.sha256(WEIGHTS).hexdigest()))
    hub.locate(NAME)
    assert {COMMIT in path for path, _ in server.requests} == {True}
