task: tacit_explicit_asian
class: !function tacit.tasks.paired.Explicit
condition: asian
