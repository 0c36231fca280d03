"""JSON Lines. What a run stores starts with a line that names its format and version, as a pack does."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from . import Failure

VERSION = 1
Row = dict[str, Any]


def replace(path: Path, content: str) -> None:
    """Writes whole or not at all, so an interrupted run keeps what it had."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(content, encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def to_text(kind: str, rows: Iterable[Row]) -> str:
    head: Row = {"format": f"mcp-desc-{kind}", "version": VERSION}
    return "".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in [head, *rows])


def write(path: Path, kind: str, rows: Iterable[Row]) -> None:
    replace(path, to_text(kind, rows))


def numbered(path: Path, kind: str) -> Iterator[tuple[str, Row]]:
    """Each object of a file, with its place for messages. A line that names a format is checked and passed over."""
    content = path.read_bytes()
    try:
        lines = content.decode(json.detect_encoding(content)).split("\n")
    except UnicodeDecodeError as error:
        raise Failure(f"{path} is not {error.encoding.upper()} at byte {error.start}; save it as UTF-8") from error
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            row = json.loads(line)
        except json.JSONDecodeError as error:
            raise Failure(f"{place}: {error.msg} at column {error.colno}; write one JSON object a line") from error
        if not isinstance(row, dict):
            raise Failure(f"{place}: expected one JSON object a line")
        if "format" not in row:
            yield place, row
        elif row["format"] != f"mcp-desc-{kind}":
            raise Failure(f"{place}: the format is {row['format']!r}, not 'mcp-desc-{kind}'")
        elif row.get("version") != VERSION:
            raise Failure(f"{place}: the version is {row.get('version')!r}, and this release reads {VERSION}")


def read(path: Path, kind: str) -> list[Row]:
    return [row for _, row in numbered(path, kind)]
