group: tacit_quick
task:
  - tacit_quick_asian
  - tacit_quick_child
  - tacit_quick_fluency
metadata:
  version: 2
