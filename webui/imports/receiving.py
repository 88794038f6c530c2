"""A multipart upload, written into the workspace as it arrives.

The framework's own parser would first copy large files to the system's temporary folder, unmasked.
"""

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import ClientDisconnect

from casefile.uploads import Upload
from webui.language import _

LONGEST_PASSWORD = 1_000
_LONGEST_HEADERS = 16_000


class _Parts:
    def __init__(self, upload: Upload) -> None:
        self._upload, self._headers, self._field = upload, bytearray(), b""
        self._is_file, self.password, self.whole = False, bytearray(), False

    def header(self, data: bytes, start: int, end: int) -> None:
        self._headers += data[start:end]
        if len(self._headers) > _LONGEST_HEADERS:
            raise FormParserError

    def header_end(self) -> None:
        name, value = self._headers[:19].lower(), bytes(self._headers[19:])
        self._headers.clear()
        if name == b"content-disposition":
            options = parse_options_header(value)[1]
            self._field, self._is_file = options.get(b"name", b""), bool(options.get(b"filename"))
            if self._is_file:
                self._upload.open(options[b"filename"].decode(errors="replace").replace("%22", '"'))

    def data(self, data: bytes, start: int, end: int) -> None:
        if self._is_file:
            self._upload.write(data[start:end])
        elif self._field == b"password":
            self.password += data[start:end][: 4 * LONGEST_PASSWORD - len(self.password)]

    def part_end(self) -> None:
        self._field, self._is_file = b"", False

    def end(self) -> None:
        self.whole = True


async def receive(request: Request, upload: Upload) -> str:
    """Returns the field `password`, if there is one."""
    boundary = parse_options_header(request.headers.get("content-type", ""))[1].get(b"boundary")
    if not boundary:
        raise HTTPException(415, _("Send the files as multipart/form-data."))
    parts = _Parts(upload)
    try:
        parser = MultipartParser(
            boundary,
            {
                "on_header_field": parts.header,
                "on_header_value": parts.header,
                "on_header_end": parts.header_end,
                "on_part_data": parts.data,
                "on_part_end": parts.part_end,
                "on_end": parts.end,
            },
        )
        async for chunk in request.stream():
            await run_in_threadpool(parser.write, chunk)
    except (FormParserError, ClientDisconnect):
        parts.whole = False
    except RuntimeError:  # the body has been read already, in search of a CSRF field
        raise HTTPException(400, "An upload needs the header X-CSRF-Token.") from None
    if not parts.whole:
        raise HTTPException(400, _("The upload was cut short. Nothing was imported."))
    await run_in_threadpool(upload.seal)
    return parts.password.decode(errors="replace")
