task: tacit_movies_child
class: !function tacit.tasks.recommendation.Movies
condition: child
