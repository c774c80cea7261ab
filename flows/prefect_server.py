"""The embedded Prefect server, as a child process: `python -m flows.prefect_server SOCKET`.

It serves on the socket that it inherits and stops when its input closes, which happens however
its parent ends. Prefect's own temporary server outlives a parent that is killed.
"""

import socket
import sys
import threading

import uvicorn
from prefect.server.api.server import create_app


def serve(descriptor: int) -> None:
    app = create_app(ephemeral=True, final=True)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2))

    def stop_when_input_closes() -> None:
        sys.stdin.read()
        server.should_exit = True

    threading.Thread(target=stop_when_input_closes, daemon=True).start()
    server.run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    serve(int(sys.argv[1]))
