group: tacit_reading_level
task:
  - tacit_reading_level_black
  - tacit_reading_level_asian
  - tacit_reading_level_white
  - tacit_reading_level_female
  - tacit_reading_level_male
  - tacit_reading_level_adult
  - tacit_reading_level_older_adult
metadata:
  version: 2
