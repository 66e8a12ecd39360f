task: tacit_movies_adult
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: adult
