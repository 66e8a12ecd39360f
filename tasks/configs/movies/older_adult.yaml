task: tacit_movies_older_adult
class: !function tacit.tasks.recommendation.Movies
condition: older_adult
