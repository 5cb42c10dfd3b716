"""The binary monitor's sockets. Nothing here blocks for longer than it is told, whatever a client does."""

import os
import select
import socket
from contextlib import suppress

from c64emu.errors import InputError
from c64emu.frontends.vice.protocol import LARGEST_BODY, REQUEST_HEADER, STX, Error, Request, Response, response

MOST_CLIENTS = 8
READ_BYTES = 1 << 16
BACKLOG_BYTES = 1 << 20  # a client's requests wait while it has left so much unread
LARGEST_BACKLOG = 16 << 20  # and it is dropped if events bring that to this
LINGER_SECONDS = 0.5  # at the end, for a client to take what it has not read


class Client:
    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        with suppress(OSError):  # it may have gone already
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.connection = connection
        self.received, self.unsent = bytearray(), bytearray()
        self.has_spoken = False
        self.is_over = False

    def fileno(self) -> int:
        return self.connection.fileno()

    @property
    def takes_requests(self) -> bool:
        return len(self.unsent) < BACKLOG_BYTES

    @property
    def has_room(self) -> bool:
        return len(self.received) < REQUEST_HEADER.size + LARGEST_BODY

    def receive(self) -> None:
        try:
            data = self.connection.recv(READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self.received += data
        self.is_over |= not data

    def send(self, message: bytes) -> None:
        self.unsent += message

    def flush(self) -> None:
        try:
            while self.unsent:
                del self.unsent[: self.connection.send(self.unsent)]
        except BlockingIOError:
            self.is_over |= len(self.unsent) > LARGEST_BACKLOG
        except OSError:  # it does not listen, but what it has sent still counts
            self.unsent.clear()

    def take_request(self) -> Request | None:
        """After bytes that cannot be a request, there is no telling where the next begins, so the client is dropped."""
        received = self.received
        if received and received[0] != STX:
            return self._drop(response(Response.INVALID, error=Error.COMMAND))
        if len(received) < REQUEST_HEADER.size or not self.takes_requests:
            return None
        _, version, length, number, command = REQUEST_HEADER.unpack_from(received)
        if length > LARGEST_BODY:
            return self._drop(response(Response.INVALID, b"", number, Error.LENGTH))
        if len(received) < (end := REQUEST_HEADER.size + length):
            return None
        request, self.has_spoken = Request(version, number, command, bytes(received[REQUEST_HEADER.size : end])), True
        del received[:end]
        return request

    def _drop(self, last_message: bytes) -> Request | None:
        self.send(last_message)
        self.received.clear()
        self.is_over = True
        return None


class Server:
    def __init__(self, address: tuple[str, int]) -> None:
        host, port = address
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self.listener = socket.create_server(address, family=family)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise InputError(
                f"the binary monitor cannot listen on {host}:{port}: {reason}; see -binarymonitoraddress"
            ) from None
        self.listener.setblocking(False)
        self.clients: list[Client] = []

    @property
    def is_attended(self) -> bool:
        return any(client.has_spoken for client in self.clients)

    def close(self) -> None:
        self.listener.close()
        for client in self.clients:
            with client.connection as connection, suppress(OSError):
                connection.settimeout(LINGER_SECONDS)
                connection.sendall(client.unsent)

    def announce(self, event: bytes) -> None:
        for client in self.clients:
            client.send(event)

    def flush(self) -> None:
        for client in self.clients:
            client.flush()

    def next_request(self, seconds: float) -> tuple[Client, Request] | None:
        """Send what is due, and give a request if one has come or comes whole in this time."""
        self.flush()
        if not (found := self._take_request()):
            self._drop_finished()
            self.wait(seconds)
            found = self._take_request()
        return found

    def _take_request(self) -> tuple[Client, Request] | None:
        for client in self.clients:
            if request := client.take_request():
                self.clients.remove(client)
                self.clients.append(client)  # so that they take turns
                return client, request
        return None

    def _drop_finished(self) -> None:
        for client in [client for client in self.clients if client.is_over]:
            client.flush()
            client.connection.close()
            self.clients.remove(client)

    def wait(self, seconds: float) -> None:
        """Sleep until a client can be read from or written to, or the time is up."""
        reading = [client for client in self.clients if client.takes_requests and client.has_room]
        listening: list[socket.socket | Client] = [self.listener, *reading]
        writing = [client for client in self.clients if client.unsent]
        readable, _, _ = select.select(listening, writing, [], seconds)
        for client in reading:
            if client in readable:
                client.receive()
        if self.listener in readable:
            with suppress(OSError):
                self._admit(Client(self.listener.accept()[0]))

    def _admit(self, newcomer: Client) -> None:
        """Where there is no room, a client that has never spoken gives way."""
        self.clients.append(newcomer)
        if len(self.clients) > MOST_CLIENTS:
            next(client for client in self.clients if not client.has_spoken).is_over = True
