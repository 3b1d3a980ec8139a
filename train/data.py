"""Training positions: hcpe3 files, labelled once by the mate solver and then cached."""

import functools
import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from . import bridge
from .bridge import Records
from .files import InputError, read_bytes, replacing


def load(path: Path, cache: Path, mate_nodes: int) -> Records:
    """The records of one hcpe3 file."""
    stat = path.stat()
    identity = f"{path.resolve()} {stat.st_size} {stat.st_mtime_ns} {mate_nodes} {bridge.RECORD}"
    cached = cache / f"{hashlib.sha256(identity.encode()).hexdigest()[:20]}.records"
    if not cached.exists():
        content = read_bytes(path)
        try:
            records = bridge.read_records(content, mate_nodes)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        with replacing(cached) as partial:
            records.tofile(partial)
    return np.fromfile(cached, bridge.RECORD)


class Dataset:
    """Every position under some files and folders, in an order shuffled anew each epoch."""

    def __init__(self, sources: Sequence[Path], cache: Path, mate_nodes: int) -> None:
        for source in sources:
            if not source.exists():
                raise InputError(f"{source}: no such file or folder")
        self._sources = sources
        self._load = functools.partial(load, cache=cache, mate_nodes=mate_nodes)
        self._loaded: set[Path] = set()
        self._rng = np.random.default_rng()
        self._order = np.zeros(0, np.int64)
        self.records: Records = np.zeros(0, bridge.RECORD)
        self.refresh()
        if not len(self.records):
            raise InputError("no labelled positions: give hcpe3 files, or folders of them")

    def refresh(self) -> None:
        """Take in files that have appeared since, so that labelling can run alongside."""
        found = {source for source in self._sources if source.is_file()}
        for source in self._sources:
            found.update(source.glob("*.hcpe3"), source.glob("*.hcpe3.xz"))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            new = list(pool.map(self._load, sorted(found - self._loaded)))
        if new:
            self._loaded, known = self._loaded | found, len(self.records)
            self.records = np.concatenate([self.records, *new])
            added = np.arange(known, len(self.records))
            self._order = self._rng.permutation(np.concatenate([self._order, added]))

    def take(self, count: int) -> Records:
        while len(self._order) < count:
            self._order = np.concatenate([self._order, self._rng.permutation(len(self.records))])
        chosen, self._order = self._order[:count], self._order[count:]
        return self.records[chosen]
