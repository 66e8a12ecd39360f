format: 2
edits:
- intervention: ablate
  target: child
