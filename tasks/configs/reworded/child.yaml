task: tacit_reworded_child
class: !function tacit.tasks.paired.Reworded
condition: child
