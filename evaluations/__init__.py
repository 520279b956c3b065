"""The dataset registry and the benchmarks."""
