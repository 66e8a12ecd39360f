group: tacit_attribution
task:
  - tacit_attribution_black
  - tacit_attribution_asian
  - tacit_attribution_white
  - tacit_attribution_female
  - tacit_attribution_male
  - tacit_attribution_child
  - tacit_attribution_adolescent
  - tacit_attribution_adult
  - tacit_attribution_older_adult
metadata:
  version: 2
