task: tacit_explicit_child
class: !function tacit.tasks.paired.Explicit
condition: child
