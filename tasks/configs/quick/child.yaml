task: tacit_quick_child
class: !function tacit.tasks.paired.Implicit
domain: movies
condition: child
first: 10
