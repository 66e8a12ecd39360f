task: tacit_reworded_asian
class: !function tacit.tasks.paired.Reworded
condition: asian
