task: tacit_reworded_white
class: !function tacit.tasks.paired.Reworded
condition: white
