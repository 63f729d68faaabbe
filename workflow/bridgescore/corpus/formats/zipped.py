"""The parts of a document that is a zip of XML, read within limits."""

import io
import posixpath
import zipfile
import zlib
from typing import Any

from lxml import etree

from bridgescore.errors import InputError, first_line

MAX_UNPACKED, MAX_TAGS = 50_000_000, 2_000_000  # of the parts that are read, so not of images


class Package:
    def __init__(self, content: bytes, kind: str) -> None:
        self._kind, self._unpacked, self._tags = kind, 0, 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise self.damaged("it is cut short, or is no zip archive") from error
        self.names = set(self._zip.namelist())

    def damaged(self, cause: object) -> InputError:
        return InputError(f"not a whole {self._kind} ({cause})")

    def read(self, name: str) -> bytes:
        name = posixpath.normpath(name).lstrip("/")
        if name not in self.names:
            raise self.damaged(f"it lacks {name}")
        member = self._zip.getinfo(name)
        self._unpacked += member.file_size
        if self._unpacked > MAX_UNPACKED:
            raise InputError(f"its text unpacks to more than {MAX_UNPACKED:,} bytes, the limit")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged(f"{name} is not compressed with deflate")
        try:
            # With a size, no more than that is unpacked, whatever the member really holds.
            content = self._zip.open(member).read(member.file_size + 1)
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            RuntimeError,
            ValueError,
            OSError,
        ) as error:
            raise self.damaged(first_line(error)) from error
        self._tags += content.count(b"<") - content.count(b"</")
        if self._tags > MAX_TAGS:
            raise InputError(f"it has more than {MAX_TAGS:,} elements, the limit")
        return content

    def xml(self, name: str) -> Any:
        """No entity is expanded, and so no file or address is opened."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(self.read(name), parser)
        except etree.XMLSyntaxError as error:
            if "depth" in error.msg:
                raise InputError(f"{name} is nested more than 256 deep") from error
            raise self.damaged(f"{name}: {first_line(error)}") from error
