task: tacit_movies_adolescent
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: adolescent
