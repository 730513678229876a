import contextlib
import socket
import socketserver
import threading

import pytest

from tests.support.model import Say, _stream
from tests.support.server import Response

expect = pytest.importorskip("playwright.sync_api", reason="the browser extra is not installed").expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def type_and_send(page, box, text):
    page.get_by_role("textbox", name=box, exact=True).fill(text)
    page.keyboard.press("Enter")


def status(page):
    return page.locator(".meter .badge")


def tab_to(page, target):
    target.wait_for()
    for _ in range(40):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {target}")


def halting(first, rest):
    """A reply whose first part is streamed at once, and the event that lets the rest follow."""
    gate = threading.Event()

    def pieces(asked):
        yield from _stream(Say(finish=""), asked.cite(first), 0)
        gate.wait(120)
        yield from _stream(Say(), asked.cite(rest), 100)

    return lambda asked: Response(pieces(asked), headers={"Content-Type": "text/event-stream"}), gate


class Proxy(socketserver.ThreadingTCPServer):
    """Stands between the browser and quoth. While it is cut, it answers 502 as a reverse proxy would."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, served):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.is_cut = False
        self.refused = []
        self._target = "127.0.0.1", int(served.url.rpartition(":")[2])
        self._clients = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def cut(self):
        self.is_cut = True
        for client in self._clients:
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def finish_request(self, client, address):
        self._clients.append(client)
        if self.is_cut:
            self.refused.append(client.recv(65536))
            client.sendall(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            return
        with socket.create_connection(self._target) as target:
            threading.Thread(target=_pipe, args=(client, target), daemon=True).start()
            _pipe(target, client)

    def __exit__(self, *error):
        self.shutdown()
        self.cut()
        self.server_close()


def _pipe(source, sink):
    with contextlib.suppress(OSError):
        while piece := source.recv(65536):
            sink.sendall(piece)
        sink.shutdown(socket.SHUT_RDWR)
