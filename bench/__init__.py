"""Sheaf timed beside its peers: see docs/maintainers/benchmarks.md."""
