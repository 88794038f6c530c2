"""An original file's bytes, for a page that shows or plays them."""

from casefile import imports
from casefile.folder import Casefile
from webui.needs.calls import Missing
from webui.pipeline import Unavailable


def original_bytes(casefile: Casefile, sha256: str) -> bytes:
    if (content := imports.intact(casefile.evidence, sha256)) is None:
        there = imports.place(casefile.evidence, sha256).is_file()
        raise Unavailable(Missing.ALTERED if there else Missing.GONE)
    return content
