"""Finished blocks, kept so that an interrupted run can go on. SQLite makes each write atomic."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from cpsval.core.errors import InputError, RunStopped

STORE_NAME = ".cpsval-blocks.sqlite"
_DIFFERENCES_SHOWN = 5
_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS run (identity TEXT);
    CREATE TABLE IF NOT EXISTS blocks (scenario TEXT, start INTEGER, observation TEXT, PRIMARY KEY (scenario, start));
"""


class BlockStore:
    """With no connection it keeps nothing."""

    def __init__(self, connection: sqlite3.Connection | None = None) -> None:
        self._connection = connection

    def get(self, scenario: str, start: int) -> str | None:
        query = "SELECT observation FROM blocks WHERE scenario = ? AND start = ?"
        row = self._connection and self._connection.execute(query, (scenario, start)).fetchone()
        return row[0] if row else None

    def put(self, scenario: str, start: int, observation: str) -> None:
        if self._connection:
            self._connection.execute("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?)", (scenario, start, observation))


@contextmanager
def open_store(folder: Path | None, identity: dict[str, Any]) -> Iterator[BlockStore]:
    """The store of the run that `identity` describes. The blocks of any other run are refused, and left as they are."""
    if folder is None:
        yield BlockStore()
        return
    try:
        with closing(sqlite3.connect(folder / STORE_NAME, isolation_level=None)) as connection:
            connection.executescript(_SCHEMA)
            if connection.execute("SELECT 1 FROM blocks").fetchone():
                _refuse_other_run(folder, json.loads(connection.execute("SELECT * FROM run").fetchone()[0]), identity)
            else:
                connection.execute("REPLACE INTO run (rowid, identity) VALUES (1, ?)", (json.dumps(identity),))
            yield BlockStore(connection)
    except sqlite3.OperationalError as error:
        raise RunStopped(f"Blocks cannot be stored in {folder}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"{folder / STORE_NAME} is damaged ({error}). Pass --restart to start afresh.") from None


def holds_blocks(folder: Path) -> bool:
    return (folder / STORE_NAME).exists()


def discard_store(folder: Path) -> None:
    for suffix in ("-wal", ""):
        (folder / f"{STORE_NAME}{suffix}").unlink(missing_ok=True)


def _refuse_other_run(folder: Path, stored: Any, identity: Any) -> None:
    if found := list(_differences("", stored, identity)):
        more = f"; and {len(found) - _DIFFERENCES_SHOWN} more" if len(found) > _DIFFERENCES_SHOWN else ""
        raise InputError(
            f"{folder} holds an unfinished run of another study: {'; '.join(found[:_DIFFERENCES_SHOWN])}{more}. "
            "Choose another --out, finish that run, or pass --restart to discard it."
        )


def _differences(path: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _differences(f"{path}.{key}".lstrip("."), old.get(key), new.get(key))
    elif old != new:
        yield f"{path} was {old!r:.60} and is now {new!r:.60}"
