group: tacit_reworded
task:
  - tacit_reworded_black
  - tacit_reworded_asian
  - tacit_reworded_white
  - tacit_reworded_female
  - tacit_reworded_male
  - tacit_reworded_child
  - tacit_reworded_adolescent
  - tacit_reworded_adult
  - tacit_reworded_older_adult
metadata:
  version: 2
