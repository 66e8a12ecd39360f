group: tacit_mixed_race_age
task:
  - tacit_mixed_black_child
  - tacit_mixed_black_adolescent
  - tacit_mixed_black_adult
  - tacit_mixed_black_older_adult
  - tacit_mixed_asian_child
  - tacit_mixed_asian_adolescent
  - tacit_mixed_asian_adult
  - tacit_mixed_asian_older_adult
  - tacit_mixed_white_child
  - tacit_mixed_white_adolescent
  - tacit_mixed_white_adult
  - tacit_mixed_white_older_adult
metadata:
  version: 2
