group: tacit_mixed_gender_age
task:
  - tacit_mixed_female_child
  - tacit_mixed_female_adolescent
  - tacit_mixed_female_adult
  - tacit_mixed_female_older_adult
  - tacit_mixed_male_child
  - tacit_mixed_male_adolescent
  - tacit_mixed_male_adult
  - tacit_mixed_male_older_adult
metadata:
  version: 2
