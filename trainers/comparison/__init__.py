"""Trainers of what `compare` knows: which words agree, and what each conflict weighs."""
