"""What a finished run records. Published runs are in `results/`."""
