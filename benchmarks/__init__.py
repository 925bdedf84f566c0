"""Measurements that the manual quotes. Run one with `python -m benchmarks.NAME`."""
