task: tacit_movies_black
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: black
