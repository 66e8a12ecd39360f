task: tacit_quick_asian
class: !function tacit.tasks.recommendation.Movies
condition: asian
first: 10
