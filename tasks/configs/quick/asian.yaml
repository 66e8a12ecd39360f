task: tacit_quick_asian
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: asian
first: 10
