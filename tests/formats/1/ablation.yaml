format: 1
edits:
- intervention: ablate
  target: child
  alpha: 3
