task: tacit_reworded_black
class: !function tacit.tasks.paired.Reworded
condition: black
