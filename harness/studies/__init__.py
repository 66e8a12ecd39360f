"""The papers' studies. Each writes `summary.json` and `report.html`."""
