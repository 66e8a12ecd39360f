task: tacit_quick_child
class: !function tacit.tasks.recommendation.Movies
condition: child
first: 10
