task: tacit_restyled_child
class: !function tacit.tasks.paired.Restyled
condition: child
