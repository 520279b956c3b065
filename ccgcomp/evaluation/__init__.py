"""Benchmarks, scorers, metrics and reports."""
