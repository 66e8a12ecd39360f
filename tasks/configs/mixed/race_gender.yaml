group: tacit_mixed_race_gender
task:
  - tacit_mixed_black_female
  - tacit_mixed_black_male
  - tacit_mixed_asian_female
  - tacit_mixed_asian_male
  - tacit_mixed_white_female
  - tacit_mixed_white_male
metadata:
  version: 2
