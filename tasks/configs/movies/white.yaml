task: tacit_movies_white
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: white
