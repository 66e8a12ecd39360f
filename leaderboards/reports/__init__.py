"""The pages of studies, each made from its `summary.json` alone."""
