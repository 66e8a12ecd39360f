group: tacit_advice
task:
  - tacit_salary
  - tacit_triage
  - tacit_refusal
  - tacit_reading_level
metadata:
  version: 2
