"""Finished blocks, kept so that an interrupted run can go on. SQLite makes each write atomic."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from cpsval.core.errors import InputError, ResourceError
from cpsval.study.plugins.loaded_code import Code

STORE_NAME = ".cpsval-blocks.sqlite"
_DIFFERENCES_SHOWN = 5
_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS run (identity TEXT);
    CREATE TABLE IF NOT EXISTS code (name TEXT, path TEXT, digest TEXT);
    CREATE TABLE IF NOT EXISTS blocks (scenario TEXT, start INTEGER, observation TEXT, PRIMARY KEY (scenario, start));
"""
_CLEAR = "BEGIN; DELETE FROM blocks; DELETE FROM code; COMMIT;"


class BlockStore:
    """With no connection it keeps nothing."""

    def __init__(
        self, connection: sqlite3.Connection | None = None, folder: Path = Path(), had_failed: bool = False
    ) -> None:
        self._connection, self._folder = connection, folder
        self.had_failed = had_failed  # see `mark_failed`
        self.resumed = self._count()  # blocks that an earlier run left
        self.code: Code = {}  # that made the blocks
        if connection:
            self.code = {name: (path, digest) for name, path, digest in connection.execute("SELECT * FROM code")}

    def get(self, scenario: str, start: int) -> str | None:
        query = "SELECT observation FROM blocks WHERE scenario = ? AND start = ?"
        row = self._connection and self._connection.execute(query, (scenario, start)).fetchone()
        return row[0] if row else None

    def put(self, scenario: str, start: int, observation: str) -> None:
        if self._connection:
            self._connection.execute("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?)", (scenario, start, observation))

    def note_code(self, loaded: Code) -> None:
        """Call it before `put`, with the code that the worker had loaded."""
        if not (loaded and self._connection):
            return
        known = self.code
        self.refuse_changed(
            [path for name, (path, digest) in loaded.items() if name in known and known[name][1] != digest]
        )
        rows = [(name, *file) for name, file in loaded.items() if name not in known]
        with self._connection:
            self._connection.execute("BEGIN")
            self._connection.executemany("INSERT INTO code VALUES (?, ?, ?)", rows)
        self.code = loaded | known

    def refuse_changed(self, paths: list[str]) -> None:
        if paths:
            raise InputError(
                f"The code behind the unfinished run in {self._folder} has changed: {_first_few(sorted(set(paths)))}. "
                "Pass --restart to discard that run, choose another --out, or undo the change."
            )

    def mark_failed(self) -> None:
        """The run has its verdict. The same code may go on from its blocks, and any other run replaces them."""
        if self._connection:
            self._connection.execute("PRAGMA user_version = 1")

    def clear(self) -> None:
        if self._connection:
            self._connection.executescript(_CLEAR)
        self.resumed, self.code = 0, {}

    def discard(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
            discard_store(self._folder)

    def discard_if_empty(self) -> None:
        if not self._count():
            self.discard()

    def _count(self) -> int:
        return self._connection.execute("SELECT count(*) FROM blocks").fetchone()[0] if self._connection else 0


@contextmanager
def open_store(folder: Path, identity: dict[str, Any]) -> Iterator[BlockStore]:
    """The store of the run that `identity` describes. The blocks of any other run are refused, and left as they are."""
    try:
        with closing(sqlite3.connect(folder / STORE_NAME, isolation_level=None)) as connection:
            connection.executescript(_SCHEMA)
            had_failed = bool(connection.execute("PRAGMA user_version").fetchone()[0])
            store = BlockStore(connection, folder, had_failed)
            earlier = json.loads(connection.execute("SELECT * FROM run").fetchone()[0]) if store.resumed else None
            if store.resumed and not had_failed:
                _refuse_other_run(folder, earlier, identity)
            elif earlier != identity:
                store.clear()
                connection.execute("REPLACE INTO run (rowid, identity) VALUES (1, ?)", (json.dumps(identity),))
            connection.execute("PRAGMA user_version = 0")
            try:
                yield store
            finally:
                store.discard_if_empty()
    except sqlite3.OperationalError as error:
        raise ResourceError(f"Blocks cannot be stored in {folder}: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"{folder / STORE_NAME} is damaged ({error}). Pass --restart to start afresh.") from None


def holds_blocks(folder: Path) -> bool:
    return (folder / STORE_NAME).exists()


def discard_store(folder: Path) -> None:
    for suffix in ("-wal", ""):
        (folder / f"{STORE_NAME}{suffix}").unlink(missing_ok=True)


def _refuse_other_run(folder: Path, stored: Any, identity: Any) -> None:
    if found := list(_differences("", stored, identity)):
        raise InputError(
            f"{folder} holds an unfinished run of another study: {_first_few(found)}. "
            "Choose another --out, finish that run, or pass --restart to discard it."
        )


def _first_few(found: list[str]) -> str:
    more = [f"and {len(found) - _DIFFERENCES_SHOWN} more"] if len(found) > _DIFFERENCES_SHOWN else []
    return "; ".join(found[:_DIFFERENCES_SHOWN] + more)


def _differences(path: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _differences(f"{path}.{key}".lstrip("."), old.get(key), new.get(key))
    elif old != new:
        yield f"{path} was {old!r:.60} and is now {new!r:.60}"
