"""How two texts differ: their words are aligned, and each conflict is weighed."""
