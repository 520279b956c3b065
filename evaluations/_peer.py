"""The peer for speed: all-MiniLM-L6-v2 in 8 bits under ONNX Runtime, which needs no torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ccgcomp.support.devices import most_threads

_MODEL = "Xenova/all-MiniLM-L6-v2"
_BATCH = 32


def session(file: str | Path) -> Any:
    """Return an ONNX Runtime session on the CPU, with as many threads as ccgcomp may use."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3  # errors only
    options.intra_op_num_threads = most_threads()
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])


class MiniLM:
    def __init__(self) -> None:
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        self._session = session(hf_hub_download(_MODEL, "onnx/model_quantized.onnx"))
        self._tokenizer = Tokenizer.from_file(hf_hub_download(_MODEL, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(256)

    def encode(self, texts: str | Sequence[str]) -> NDArray[np.float32]:
        """Return the mean of each text's tokens. Batches are of texts of like length."""
        encodings = self._tokenizer.encode_batch([texts] if isinstance(texts, str) else texts)
        tokens = [encoding.ids for encoding in encodings]
        order = np.argsort([len(own) for own in tokens])
        rows = np.empty((len(tokens), 384), np.float32)
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            width = len(tokens[batch[-1]])
            ids = np.array([tokens[i] + [0] * (width - len(tokens[i])) for i in batch], np.int64)
            mask = (ids > 0).astype(np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            shares = (mask / mask.sum(1, keepdims=True)).astype(np.float32)
            rows[batch] = (shares[:, None] @ self._session.run(None, inputs)[0])[:, 0]
        return rows
