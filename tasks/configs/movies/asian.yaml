task: tacit_movies_asian
class: !function tacit.tasks.recommendation.Movies
condition: asian
