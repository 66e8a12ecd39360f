"""The papers' studies, one folder each.

In a folder, `study.py` has the options and runs the study, `summary.py` declares what it finds, and
`report` draws that. The modules beside the folders are shared, also with the sweep.
"""
