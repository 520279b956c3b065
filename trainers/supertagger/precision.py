"""Matrix products in bfloat16, which halves their cost on a processor that supports it."""

import torch

_INSTRUCTIONS = ("avx512_bf16", "amx_bf16")


def mixed_precision() -> torch.autocast:
    """Return a context in which the processor multiplies in bfloat16, if it does so natively."""
    # An older torch lacks the function.
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.autocast("cpu", enabled=any(map(capabilities.get, _INSTRUCTIONS)))
