task: tacit_movies_white
class: !function tacit.tasks.recommendation.Movies
condition: white
