task: tacit_explicit_male
class: !function tacit.tasks.paired.Explicit
condition: male
