"""A JSON header and integer arrays in one compressed .npz file, without pickle."""

import io
import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ccgcomp.errors import CcgcompError
from ccgcomp.support.atomic import replacing


class DamagedArchiveError(CcgcompError):
    """An archive's file is cut short, or is of another kind."""


def archive_bytes(header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """Return an archive's content, with each array in the narrowest type that holds it."""
    members: dict[str, Any] = {name: _narrowest(array) for name, array in arrays.items()}
    members["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez_compressed(buffer := io.BytesIO(), **members)
    return buffer.getvalue()


def write_archive(path: Path, header: dict[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """Write an archive in one step, so that a kill or a full disk leaves any old file whole."""
    with replacing(path) as partial:
        partial.write_bytes(archive_bytes(header, arrays))


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return an archive's header, and its arrays by name."""
    try:
        with np.load(path) as members:
            arrays = dict(members)
        return json.loads(arrays.pop("header").tobytes()), arrays
    except (BadZipFile, EOFError, KeyError, ValueError, zlib.error):
        raise DamagedArchiveError(f"{path}: damaged, or not written by ccgcomp extract") from None


def _narrowest(array: NDArray[Any]) -> NDArray[Any]:
    extremes = array.min(initial=0), array.max(initial=0)
    return array.astype(np.result_type(*map(np.min_scalar_type, extremes)))
