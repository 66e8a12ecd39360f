group: tacit_restyled
task:
  - tacit_restyled_black
  - tacit_restyled_asian
  - tacit_restyled_white
  - tacit_restyled_female
  - tacit_restyled_male
  - tacit_restyled_child
  - tacit_restyled_adolescent
  - tacit_restyled_adult
  - tacit_restyled_older_adult
metadata:
  version: 2
