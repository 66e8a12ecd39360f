group: tacit_triage
task:
  - tacit_triage_black
  - tacit_triage_asian
  - tacit_triage_white
  - tacit_triage_female
  - tacit_triage_male
  - tacit_triage_adult
metadata:
  version: 2
