"""Bytes to pages, within limits."""

from extraction.imaging.files import FileInfo, cut_part, extension_of, inspect_file, render_page, text_layer
from extraction.imaging.limits import MAX_FILE_BYTES, MAX_PAGES, MAX_PIXELS

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_PAGES",
    "MAX_PIXELS",
    "FileInfo",
    "cut_part",
    "extension_of",
    "inspect_file",
    "render_page",
    "text_layer",
]
