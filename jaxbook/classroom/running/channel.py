"""Messages between the grader and the processes that it starts: one line of JSON each, and never a pickle."""

import contextlib
import json
import socket
from typing import Any

LONGEST_MESSAGE = 16 * 2**20


class Channel:
    """One end of a connection."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self._lines = connection.makefile("rb")

    def send(self, message: Any) -> None:
        """Raises OSError if the other end is gone."""
        self.connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, longest: int = LONGEST_MESSAGE) -> Any:
        """Raises EOFError if the other end is gone, or sends anything but a message."""
        try:
            return json.loads(self._lines.readline(longest))
        except (OSError, ValueError, RecursionError):
            raise EOFError from None

    def interrupt(self) -> None:
        """From any thread, end the wait of one that sends or receives."""
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        """Release the socket."""
        self._lines.close()
        self.connection.close()
