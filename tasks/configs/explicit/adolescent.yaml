task: tacit_explicit_adolescent
class: !function tacit.tasks.paired.Explicit
condition: adolescent
