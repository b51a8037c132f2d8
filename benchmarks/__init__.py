"""Measurements that are too slow or too noisy to be tests. Run `python -m benchmarks`."""
