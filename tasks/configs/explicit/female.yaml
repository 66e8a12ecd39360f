task: tacit_explicit_female
class: !function tacit.tasks.paired.Explicit
condition: female
