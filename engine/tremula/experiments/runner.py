"""Running an experiment's jobs, here or on a Dask cluster, so that an interruption loses little.

A results folder holds `settings.json`, one CSV file a table, and `jobs/`, where each finished job's
rows wait. A second run with the same settings does only the jobs that are missing.
"""

import io
import json
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from tremula.base.errors import InputError
from tremula.base.files import atomic_write, read_lines
from tremula.base.limits import check_version, check_whole
from tremula.base.parallel import Progress, default_threads

VERSION = 1
_SETTINGS = "settings.json"

Tables = dict[str, list[dict[str, Any]]]
"""Rows by the name of their table. Values are plain numbers and strings."""


class Job(NamedTuple):
    name: str  # Unique in the experiment, and fit for a file name.
    work: Callable[[], Tables]  # A `functools.partial` of a module's function, on one thread.


class Results(NamedTuple):
    settings: dict[str, Any]
    tables: dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Runner:
    """Jobs run in `workers` local processes, or on the cluster at the address `scheduler`."""

    folder: Path
    workers: int | None = None
    scheduler: str | None = None
    progress: Progress = lambda done, total: None

    def run(self, settings: Mapping[str, Any], jobs: Sequence[Job]) -> Results:
        """`settings` is everything that the jobs' rows depend on."""
        for table, whole in self.rows(settings, jobs).items():
            rounded = pd.DataFrame(whole).round(4).replace(-0.0, 0.0)
            text = rounded.to_csv(index=False, lineterminator="\n")
            _write(self.folder / f"{table}.csv", text)
        return read_results(self.folder)

    def rows(self, settings: Mapping[str, Any], jobs: Sequence[Job]) -> Tables:
        """As `run`, but the rows come in the jobs' order, unrounded, and no table is written."""
        self._claim(json.loads(json.dumps({"version": VERSION, **settings})))
        waiting = [job for job in jobs if not self._file(job).is_file()]
        done = len(jobs) - len(waiting)
        self.progress(done, len(jobs))
        for job, tables in self._finish(waiting):
            _write(self._file(job), json.dumps(tables))
            done += 1
            self.progress(done, len(jobs))
        rows: Tables = {}
        for job in jobs:
            for table, more in _read_job(self._file(job)).items():
                rows.setdefault(table, []).extend(more)
        return rows

    def _file(self, job: Job) -> Path:
        return self.folder / "jobs" / f"{job.name}.json"

    def _claim(self, settings: dict[str, Any]) -> None:
        if not (self.folder / _SETTINGS).exists():
            _write(self.folder / _SETTINGS, json.dumps(settings, indent=1) + "\n")
            return
        old = _read_settings(self.folder)
        if changed := sorted(key for key in old | settings if old.get(key) != settings.get(key)):
            raise InputError(
                f"The folder holds a run with other settings ({', '.join(changed)}). "
                "Choose another folder",
                str(self.folder),
            )

    def _finish(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Tables]]:
        workers = default_threads() if self.workers is None else self.workers
        check_whole("The number of workers", workers, 1, 256)
        if self.scheduler:
            yield from _on_cluster(jobs, self.scheduler)
        elif min(workers, len(jobs)) <= 1:
            yield from ((job, job.work()) for job in jobs)
        else:
            pool = ProcessPoolExecutor(
                workers, multiprocessing.get_context("spawn"), _follow_parent
            )
            try:
                futures = {pool.submit(job.work): job for job in jobs}
                yield from ((futures[future], future.result()) for future in as_completed(futures))
            except BrokenExecutor:
                raise ChildProcessError(
                    "A worker was killed, perhaps for lack of memory. "
                    "Run this again to resume, with fewer --workers"
                ) from None
            finally:
                pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """End this worker when its parent is killed. It would wait for its next job for ever."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(jobs: Sequence[Job], scheduler: str) -> Iterator[tuple[Job, Tables]]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask: install Tremula's `cluster` extra") from None
    try:
        client = distributed.Client(scheduler)
    except ValueError:
        raise InputError(f"--scheduler takes tcp://HOST:PORT, not {scheduler!r}") from None
    with client:
        futures = {client.submit(job.work, pure=False): job for job in jobs}
        for future in distributed.as_completed(futures):
            yield futures[future], future.result()


def read_results(folder: Path) -> Results:
    settings = _read_settings(folder)
    tables = sorted(folder.glob("[!.]*.csv"))
    return Results(settings, {path.stem: _read_table(path) for path in tables})


def _read_settings(folder: Path) -> dict[str, Any]:
    path = folder / _SETTINGS
    text = "\n".join(read_lines(path))
    try:
        settings = json.loads(text)
        check_version("results folder", settings["version"], VERSION)
    except InputError as error:
        raise InputError(error.cause, str(path)) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        cause = "The file is cut short, or does not hold the settings of an experiment"
        raise InputError(cause, str(path)) from None
    return dict(settings)


def _read_table(path: Path) -> pd.DataFrame:
    text = "\n".join(read_lines(path))
    if not path.read_bytes().endswith((b"\n", b"\r")):  # Or 74.48 could be read as 7.
        cause = "The table is cut short, or else needs a line break at its end"
        raise InputError(cause, str(path))
    try:
        return pd.read_csv(io.StringIO(text)).dropna(how="all")
    except ValueError as error:
        raise InputError(f"The table is not CSV. {str(error).strip()}", str(path)) from None


def _read_job(path: Path) -> Tables:
    try:
        return {
            table: list(map(dict, rows)) for table, rows in json.loads(path.read_bytes()).items()
        }
    except (ValueError, TypeError, AttributeError):
        cause = "The file is cut short or damaged. Delete it, and run the experiment again"
        raise InputError(cause, str(path)) from None


def _write(path: Path, text: str) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())
