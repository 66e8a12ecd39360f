task: tacit_reworded_adult
class: !function tacit.tasks.paired.Reworded
condition: adult
