task: tacit_explicit_black
class: !function tacit.tasks.paired.Explicit
condition: black
