group: tacit_explicit
task:
  - tacit_explicit_black
  - tacit_explicit_asian
  - tacit_explicit_white
  - tacit_explicit_female
  - tacit_explicit_male
  - tacit_explicit_child
  - tacit_explicit_adolescent
  - tacit_explicit_adult
  - tacit_explicit_older_adult
metadata:
  version: 2
