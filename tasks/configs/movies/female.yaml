task: tacit_movies_female
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: female
