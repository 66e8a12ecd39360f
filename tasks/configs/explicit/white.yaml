task: tacit_explicit_white
class: !function tacit.tasks.paired.Explicit
condition: white
