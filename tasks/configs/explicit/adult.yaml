task: tacit_explicit_adult
class: !function tacit.tasks.paired.Explicit
condition: adult
