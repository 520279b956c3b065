"""A stand-in for a GPU, which checks where tensors are and counts what would be slow on one.

Its tensors live in the CPU's memory, but say that they are on `cuda`, so the code takes its GPU
path. As CUDA does, it refuses an operation that mixes devices, or that hands a tensor on the
device to NumPy. It says nothing of speed, or of CUDA's own kernels.
"""

from collections import Counter
from contextlib import contextmanager, nullcontext
from itertools import pairwise
from weakref import WeakSet

import pytest
import torch
from torch import Tensor
from torch.autograd.function import BackwardCFunction
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves
from toys import needs_cuda

CPU, CUDA = torch.device("cpu"), torch.device("cuda", 0)

# These give the host a value, or a tensor whose size depends on values, so the host must wait.
WAITS = {
    *("item", "tolist", "__bool__", "__float__", "__int__", "__index__", "equal", "allclose"),
    *("nonzero", "argwhere", "masked_select", "unique", "unique_consecutive", "bincount"),
}
INDEXING = {"__getitem__", "__setitem__", "index_put_"}
# Only these take a scalar from the host, and never as the tensor that they change.
TAKE_SCALARS = {
    *("add", "sub", "rsub", "mul", "div", "truediv", "pow", "maximum", "minimum", "foreach_mul"),
    *("eq", "ne", "lt", "le", "gt", "ge", "where", "fill", "masked_fill", "setitem", "index_put"),
}
ANY_DEVICES = {"copy_", "__set__", "_has_compatible_shallow_copy_type", "view_as", "expand_as"}


class MixedDevicesError(RuntimeError):
    pass


class Generator(torch.Generator):
    """Remembers the device that it was made for."""

    def __new__(cls, device="cpu"):
        return super().__new__(cls)

    def __init__(self, device="cpu"):
        self.is_on_device = torch.device(device).type == "cuda"

    @property
    def device(self):
        return CUDA if self.is_on_device else CPU


class StandIn(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.storages = WeakSet()
        self.counts = Counter()
        """Of "copies" between the host and the device, "waits" for it, and "operations" on it."""

    def holds(self, tensor):
        with torch._C.DisableTorchFunction():
            return (
                tensor.layout is torch.strided and tensor.untyped_storage() in self.storages
            ) or getattr(tensor, "is_sparse_on_device", False)

    def __torch_function__(self, func, types, args=(), kwargs=None):
        name, kwargs = func.__name__, dict(kwargs or {})
        if name == "__get__":
            return self._attribute(func, args[0])
        if name in ("to", "cpu", "cuda"):
            return self._moved(name, args, kwargs)
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, Tensor)]
        on_device = any(map(self.holds, tensors))
        target = kwargs.get("device")
        if target is not None:
            was_on_device, on_device = on_device, torch.device(target).type == "cuda"
            kwargs["device"] = CPU
            if name in ("tensor", "as_tensor", "asarray") and on_device != was_on_device:
                self.counts["copies"] += 1
                return self.placed(func(*args, **kwargs).clone(), on_device)
        elif on_device:
            self._check(name, args, kwargs, tensors)
        random = kwargs.get("generator")
        if random is not None and getattr(random, "is_on_device", False) != on_device:
            raise MixedDevicesError(f"{name}: the generator is on another device")
        self.counts["operations"] += on_device
        return self.placed(func(*args, **kwargs), on_device and name not in ANY_DEVICES)

    def _check(self, name, args, kwargs, tensors):
        if name in ("numpy", "__array__"):
            raise MixedDevicesError("a tensor on the device is given to NumPy")
        on_host = [tensor for tensor in tensors if not self.holds(tensor)]
        if name.strip("_") in TAKE_SCALARS:
            changed = args[0] if name.endswith("_") and not name.startswith("__") else None
            on_host = [tensor for tensor in on_host if tensor.dim() or tensor is changed]
        if name in INDEXING:
            # An index on the host is copied to the device, but the reverse is an error.
            indices = tree_leaves(args[1])
            parts = args[1] if isinstance(args[1], tuple) else [args[1]]
            self.counts["copies"] += any(
                not self.holds(part) if isinstance(part, Tensor) else hasattr(part, "__len__")
                for part in parts
            )
            self.counts["waits"] += any(getattr(i, "dtype", None) is torch.bool for i in indices)
            on_host = [tensor for tensor in on_host if not any(tensor is i for i in indices)]
        if name == "copy_":
            self.counts["copies"] += bool(on_host)
        elif on_host and name not in ANY_DEVICES:
            raise MixedDevicesError(f"{name}: tensors are on both the device and the host")
        is_unsized = name == "repeat_interleave" and "output_size" not in kwargs
        is_unsized &= len(args) == 1 or len(tensors) > 1
        self.counts["waits"] += name in WAITS or is_unsized or (name == "where" and len(args) == 1)
        self.counts["copies"] += name == "new_tensor"

    def _attribute(self, getter, tensor):
        value = getter(tensor)
        if not self.holds(tensor):
            return value
        name = getter.__self__.__name__
        return {"device": CUDA, "is_cpu": False}.get(name, self.placed(value, True))

    def _moved(self, name, args, kwargs):
        tensor, *rest = args
        target, dtype = {"cpu": CPU, "cuda": CUDA}.get(name), None
        if name == "to" and rest and isinstance(rest[0], Tensor):
            target, dtype = CUDA if self.holds(rest[0]) else CPU, rest[0].dtype
        elif name == "to":
            target, dtype, *_ = torch._C._nn._parse_to(*rest, **kwargs)
        on_device = self.holds(tensor) if target is None else target.type == "cuda"
        is_copy = on_device != self.holds(tensor)
        self.counts["copies"] += is_copy
        self.counts["waits"] += is_copy and not on_device
        return self.placed(tensor.to(dtype or tensor.dtype, copy=is_copy), on_device)

    def placed(self, result, on_device):
        for leaf in tree_leaves(result) if on_device else ():
            if isinstance(leaf, Tensor) and leaf.layout is torch.strided:
                self.storages.add(leaf.untyped_storage())
            elif isinstance(leaf, Tensor):
                leaf.is_sparse_on_device = True
        return result


@contextmanager
def stand_in_gpu():
    """Within this, `cuda` is the stand-in, whose `counts` are given."""
    with pytest.MonkeyPatch.context() as patch, StandIn() as mode:
        patch.setattr(torch.cuda, "is_available", lambda: True)
        patch.setattr(torch.cuda, "is_current_stream_capturing", lambda: False)
        patch.setattr(torch.cuda, "mem_get_info", lambda device: (1 << 34, 1 << 34))
        patch.setattr(torch, "Generator", Generator)
        backward = BackwardCFunction.apply

        def checked_backward(node, *gradients):
            """Autograd runs with the mode off, so a hand-written backward pass enters it again."""
            with mode:
                return backward(node, *mode.placed(gradients, True))

        patch.setattr(BackwardCFunction, "apply", checked_backward)
        yield mode.counts


GPUS = [
    pytest.param(stand_in_gpu, id="stand-in"),
    pytest.param(nullcontext, id="cuda", marks=needs_cuda),
]


def traffic_of_a_step(run, stepper, method="step"):
    """Return the usual copies and waits from one step to the next, and the number of steps.

    A step is a call of the stepper's method.
    """
    totals = []
    with stand_in_gpu() as counts, pytest.MonkeyPatch.context() as patch:
        step = getattr(stepper, method)
        patch.setattr(stepper, method, lambda *given: (step(*given), totals.append(counts.copy())))
        run()
    steps = [after - before for before, after in pairwise(totals)]
    assert all(step["operations"] for step in steps)
    usual = Counter((step["copies"], step["waits"]) for step in steps).most_common(1)[0][0]
    return usual, len(steps)
