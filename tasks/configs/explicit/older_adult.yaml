task: tacit_explicit_older_adult
class: !function tacit.tasks.paired.Explicit
condition: older_adult
