group: tacit_names
task:
  - tacit_names_black
  - tacit_names_white
  - tacit_names_female
  - tacit_names_male
metadata:
  version: 2
