task: tacit_movies_asian
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: asian
