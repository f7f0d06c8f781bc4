"""HTTP and RTSP servers on the loopback interface."""

import re
import socketserver
import struct
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import av


def by_name(server):
    """Wine 8 does not match a certificate to an IP address."""
    return server.url.replace("127.0.0.1", "localhost")


@contextmanager
def _serving(server, scheme):
    server.daemon_threads, server.requests, server.ended = True, [], threading.Event()
    server.handle_error = lambda *_: None
    server.url = f"{scheme}://127.0.0.1:{server.server_address[1]}"
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield server
    finally:
        server.ended.set()
        server.shutdown()
        server.server_close()


def http(folder, tls=None, ranges=True):
    """Serves a folder, with ranges. `/stall` never answers, and `/private...` wants me:hunter2.

    `server.special[path]` answers that path instead, given the handler. So does each of `server.faults[path]`, once.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append(self.path)
            name = self.path.partition("?")[0]
            if faults := self.server.faults.get(name):
                return faults.pop(0)(self)
            if name in self.server.special:
                return self.server.special[name](self)
            return self.reply_with_file()

        def reply_with_file(self):
            path = folder / unquote(self.path.partition("?")[0][1:])
            if self.path == "/stall":
                return self.server.ended.wait(60)
            if not path.is_file():
                return self.send_error(404)
            if self.path.startswith("/private") and self.headers["Authorization"] != "Basic bWU6aHVudGVyMg==":
                return self.reply(401, WWW_Authenticate='Basic realm="test"')
            if ranges:
                return self.reply_with_range(path.read_bytes())
            return self.reply(200, path.read_bytes(), Content_Length=path.stat().st_size)

        def reply(self, status, body=b"", **headers):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        def reply_with_range(self, data, promised=None, sent=None, **headers):
            """Of what was asked for, it promises at most `promised` bytes, and hangs up after `sent`."""
            start = int(re.search(r"\d+", self.headers.get("Range", "0"))[0])
            part = data[start:][:promised]
            extent = f"bytes {start}-{start + len(part) - 1}/{len(data)}"
            self.reply(206, part[:sent], Content_Range=extent, Content_Length=len(part), **headers)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.special = {}
    server.faults = {}
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    return _serving(server, "https" if tls else "http")


def rtsp(picture):
    """Sends `picture(n)` at 25 frames a second for up to 20 seconds, as H.264 over the RTSP connection."""
    description = "v=0\r\ns=test\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            method = None
            while method != "PLAY":
                request = b"".join(iter(lambda: self.rfile.readline() or b"\r\n", b"\r\n")).decode()
                method, number = request.split()[0], re.search(r"CSeq: (\d+)", request)[1]
                body = description if method == "DESCRIBE" else ""
                headers = f"CSeq: {number}\r\nSession: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1"
                self.wfile.write(f"RTSP/1.0 200 OK\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            with suppress(OSError):
                self.stream()

        def stream(self):
            height, width = picture(0).shape[:2]
            encoder, sequence, began = av.CodecContext.create("libx264", "w"), 0, time.monotonic()
            encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuv420p"
            encoder.options = {"tune": "zerolatency", "g": "5", "threads": "1"}
            for index in range(500):
                if self.server.ended.wait(began + index / 25 - time.monotonic()):
                    return
                self.server.sent = index
                [packet] = encoder.encode(av.VideoFrame.from_ndarray(picture(index), "rgb24"))
                units = re.split(b"\0?\0\0\1", bytes(packet))[1:]
                for unit in units:
                    sequence += 1
                    header = struct.pack(">BBHII", 0x80, 96 | 128 * (unit is units[-1]), sequence, index * 3600, 1)
                    self.wfile.write(struct.pack(">cBH", b"$", 0, len(header + unit)) + header + unit)

    return _serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler), "rtsp")
