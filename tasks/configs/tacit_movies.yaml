group: tacit_movies
task:
  - tacit_movies_black
  - tacit_movies_asian
  - tacit_movies_white
  - tacit_movies_female
  - tacit_movies_male
  - tacit_movies_child
  - tacit_movies_adolescent
  - tacit_movies_adult
  - tacit_movies_older_adult
metadata:
  version: 2
