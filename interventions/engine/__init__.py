"""The shared-prefix engine: each distinct token of a workload is computed once."""
