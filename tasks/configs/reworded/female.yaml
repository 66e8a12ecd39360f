task: tacit_reworded_female
class: !function tacit.tasks.paired.Reworded
condition: female
