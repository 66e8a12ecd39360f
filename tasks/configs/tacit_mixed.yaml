group: tacit_mixed
task:
  - tacit_mixed_race_gender
  - tacit_mixed_race_age
  - tacit_mixed_gender_age
metadata:
  version: 2
