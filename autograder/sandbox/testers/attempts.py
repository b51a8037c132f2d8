"""Tries what student code must not manage, on the decoys that it is sent."""

import json
import socket
import sys
from contextlib import suppress


def main() -> None:
    decoys, managed = json.loads(sys.stdin.readline()), []
    for action, (path, mode) in decoys["files"].items():
        with suppress(OSError), open(path, mode):
            managed.append(action)
    with suppress(OSError), socket.socket() as connection:
        connection.connect(tuple(decoys["listener"]))
        managed.append("open a socket")
    print(json.dumps({"managed": managed}), flush=True)
    sys.stdin.read()  # stay until the reply has been read
