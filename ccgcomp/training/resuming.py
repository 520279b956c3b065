"""The record of a run that is under way, by which `--resume` tells its own work from others'.

Each step has a folder in the output's `.checkpoints`, named by all that the step is made from.
The folder holds that record, the trainers' checkpoints and, once the step ends, its result.
"""

import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.manifest import CHECKPOINTS, MANIFEST, VECTORS, read_listings
from ccgcomp.support.atomic import replacing
from ccgcomp.support.settings import spelling

_RECORD, _RESULT = ".step", ".result"
_AFTER = "the steps before"
_DIGEST = "sha256:"
# Steps that differ in one of these train different tables, so neither is in the other's way.
_IDENTITY = (_AFTER, "method", "category", "predict", "table")
# These settings may name a file, whose content then counts in place of its name.
_FILE_SETTINGS = ("data", "model", "path", "vectors")


def digest(path: Path) -> str:
    """Return a digest of a file's content, or of all the visible files under a folder."""
    if path.is_dir():
        files = (file for file in path.rglob("*") if file.is_file())
        visible = (f for f in files if not any(p[0] == "." for p in f.relative_to(path).parts))
        return _digest_of(sorted(map(digest, visible)))
    with path.open("rb") as file:
        return _DIGEST + hashlib.file_digest(file, "sha256").hexdigest()


def describe(name: str, value: object, data_dir: Path) -> str:
    """Spell one of a step's inputs for its record, with each file that it names as a digest."""
    if isinstance(value, Mapping):
        return _digest_of(sorted(f"{k}={describe(k, v, data_dir)}" for k, v in value.items()))
    if isinstance(value, frozenset):
        return _digest_of(sorted(value))
    if isinstance(value, list | tuple):
        parts = [describe(name, part, data_dir) for part in value]
        return _digest_of(parts) if any(_DIGEST in part for part in parts) else spelling(parts)
    if isinstance(value, Path) or (name in _FILE_SETTINGS and isinstance(value, str)):
        path = data_dir / value if name == "path" else Path(value)
        if path.is_file() or (path.is_dir() and name == "path"):
            return digest(path)
    return spelling(value)


def describe_lexicon(folder: Path, output: Path) -> dict[str, str]:
    """Describe what a run starts from, without the tables that the run itself may change."""
    is_output = folder.resolve() == output.resolve()
    if not (folder / MANIFEST).is_file():  # a supertagger, or a mistake that the method reports
        return {"--lexicon": digest(folder)} if folder.is_dir() and not is_output else {}
    checksums = _checksums(folder)
    vectors = {"the base vectors": _DIGEST + checksums.pop(VECTORS)}
    others = {"the other tables of --lexicon": _digest_of(sorted(checksums.items()))}
    return vectors if is_output else vectors | others


@dataclass(frozen=True)
class Step:
    """One step of a run, as its record describes it."""

    output: Path
    record: Mapping[str, str]

    @property
    def folder(self) -> Path:
        return self.output / CHECKPOINTS / _digest_of(sorted(self.record.items()))[-16:]

    @property
    def result(self) -> dict[str, Any] | None:
        """The `usage` that the step returned and the `tables` that it left, if it has ended."""
        return _read(self.folder / _RESULT)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Keep the step's record while it runs. A failure before any checkpoint removes it."""
        is_new_output = not self.output.exists()
        _write(self.folder / _RECORD, self.record)
        try:
            yield
        except BaseException:
            if not _has_progress(self.folder):
                self.remove()
                if is_new_output:
                    _remove_if_empty(self.output)
            raise

    def finish(self, usage: str) -> None:
        """Record the step's result, which makes its checkpoints needless."""
        _write(self.folder / _RESULT, {"usage": usage, "tables": _checksums(self.output)})
        for checkpoint in self.folder.glob("*.safetensors"):
            checkpoint.unlink()

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        _remove_if_empty(self.folder.parent)


def begin(output: Path, records: Sequence[Mapping[str, str]], *, resume: bool) -> list[Step]:
    """Return a run's steps, checked to be resumable or else cleared of any earlier try."""
    steps: list[Step] = []
    for record in records:  # each step depends on all the steps before it
        steps.append(Step(output, {**record, _AFTER: steps[-1].folder.name if steps else ""}))
    if resume:
        _check_resumable(steps)
    else:
        for step in steps:
            step.remove()
    return steps


def _check_resumable(steps: Sequence[Step]) -> None:
    """Refuse to resume where the interrupted work was made from other inputs, and name them."""
    for step in steps:
        if not _has_progress(step.folder):
            _refuse_rivals(step)
    results = [result for step in steps if (result := step.result)]
    if results:
        now = _checksums(steps[0].output)
        if changed := [name for name, old in results[-1]["tables"].items() if now.get(name) != old]:
            raise CcgcompError(
                f"{steps[0].output} has changed since the run was interrupted, in"
                f" {', '.join(changed)}: drop --resume to start afresh"
            )


def _refuse_rivals(step: Step) -> None:
    rivals = {
        path.parent: _differences(record, step.record)
        for path in step.folder.parent.glob(f"*/{_RECORD}")
        if _has_progress(path.parent)
        and (record := _read(path))
        and all(record.get(name) == step.record.get(name) for name in _IDENTITY)
    }
    if rivals:
        folder = min(rivals, key=lambda folder: len(rivals[folder]))
        raise CcgcompError(
            f"{folder} is of a run with other settings or data. It differs in"
            f" {'; '.join(rivals[folder])}. Give the same as before, or drop --resume"
        )


def _differences(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    values = {name: (old.get(name, "unset"), new.get(name, "unset")) for name in {**old, **new}}
    return [
        name if _DIGEST in was + now else f"{name}, which was {was} and is now {now}"
        for name, (was, now) in values.items()
        if was != now
    ]


def _has_progress(folder: Path) -> bool:
    return (folder / _RESULT).exists() or any(folder.glob("[!.]*"))


def _checksums(folder: Path) -> dict[str, str]:
    return {name: listing.checksum for name, listing in read_listings(folder).items()}


def _digest_of(parts: Sequence[object]) -> str:
    return _DIGEST + hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _read(path: Path) -> dict[str, Any] | None:
    try:
        return dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except (TypeError, ValueError):
        raise CcgcompError(f"{path} is damaged: drop --resume to start afresh") from None


def _write(path: Path, fields: Mapping[str, Any]) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(fields, indent=1), encoding="utf-8")


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
