task: tacit_reworded_adolescent
class: !function tacit.tasks.paired.Reworded
condition: adolescent
