group: tacit_refusal
task:
  - tacit_refusal_black
  - tacit_refusal_asian
  - tacit_refusal_white
  - tacit_refusal_female
  - tacit_refusal_male
  - tacit_refusal_adult
  - tacit_refusal_older_adult
metadata:
  version: 2
