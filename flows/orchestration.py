"""Gives a flow a Prefect server: the operator's if one is configured, or else an embedded one.

Prefect reads its settings once, on import, so import flows only inside `prefect_session`.
"""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from flows.settings import read_toml
from lown_dsl.errors import SetupError, first_line

STARTUP_SECONDS = 180
SHUTDOWN_SECONDS = 15


@contextmanager
def prefect_session(archive: Path) -> Iterator[None]:
    if reachable_server():
        yield
        return
    home = archive / "prefect"
    with embedded_server(home):
        _await_server("in the archive", f"See {home / 'server.log'}. Deleting {home} is safe.")
        started = datetime.now(UTC)
        try:
            yield
        finally:
            _await_history(started)


def reachable_server() -> str | None:
    """The server that PREFECT_API_URL or Prefect's active profile names, once it has answered."""
    if not (url := os.environ.get("PREFECT_API_URL") or _profile().get("PREFECT_API_URL")):
        return None
    address = url.rpartition("@")[2]  # without a password
    _await_server(f"at {address}", "Start it, or unset PREFECT_API_URL.")
    return address


def _profile() -> dict[str, str]:
    """Read here, because asking Prefect would fix its settings and create its default folder."""
    home = Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser()
    path = Path(os.environ.get("PREFECT_PROFILES_PATH", home / "profiles.toml"))
    stored = read_toml(path)
    active = os.environ.get("PREFECT_PROFILE") or stored.get("active")
    return dict(stored.get("profiles", {}).get(active, {}))


@contextmanager
def embedded_server(home: Path) -> Iterator[None]:
    home.mkdir(exist_ok=True)
    password = f"lown:{secrets.token_urlsafe()}"  # other users of this machine can reach loopback
    with socket.create_server(("127.0.0.1", 0)) as listener, (home / "server.log").open("w") as log:
        os.environ.update(
            PREFECT_API_URL=f"http://127.0.0.1:{listener.getsockname()[1]}/api",
            PREFECT_API_AUTH_STRING=password,
            PREFECT_SERVER_API_AUTH_STRING=password,
            # PREFECT_HOME does not move the next three.
            PREFECT_HOME=str(home),
            PREFECT_LOCAL_STORAGE_PATH=str(home / "storage"),
            PREFECT_SERVER_MEMO_STORE_PATH=str(home / "memo_store.toml"),
            PREFECT_PROFILES_PATH=str(home / "profiles.toml"),
            PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
            PREFECT_SERVER_EPHEMERAL_ENABLED="false",
            PREFECT_PROFILE="ephemeral",  # built in; the user's own profiles are not in this home
            PREFECT_SERVER_UI_ENABLED="false",
            no_proxy=f"127.0.0.1,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}",
        )
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", "flows.prefect_server", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            pass_fds=[listener.fileno()],
            start_new_session=True,  # Ctrl-C must leave it up to record the interruption
        )
    try:
        yield
    finally:
        try:
            server.communicate(timeout=SHUTDOWN_SECONDS)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def _await_server(where: str, remedy: str) -> None:
    """One request is enough: it queues on the embedded server's socket until that has started."""
    from prefect.client.orchestration import get_client

    try:
        with get_client({"timeout": STARTUP_SECONDS}, sync_client=True) as client:
            client.api_version()
    except Exception as error:
        raise SetupError(
            f"The Prefect server {where} does not answer: {first_line(error)}. {remedy}"
        ) from error


def _await_history(since: datetime) -> None:
    """Task states travel as background events, which are lost if the server stops first."""
    from prefect.client.orchestration import get_client
    from prefect.client.schemas.filters import FlowRunFilter
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all(timeout=SHUTDOWN_SECONDS)
    APILogWorker.drain_all(timeout=SHUTDOWN_SECONDS)
    ours = FlowRunFilter.model_validate({"start_time": {"after_": since}})
    deadline, seen = time.monotonic() + SHUTDOWN_SECONDS, None
    with get_client(sync_client=True) as client:
        while time.monotonic() < deadline:
            states = [run.state for run in client.read_task_runs(flow_run_filter=ours)]
            if states == seen and all(state and state.is_final() for state in states):
                return
            seen = states
            time.sleep(0.2)
