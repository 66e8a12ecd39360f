task: tacit_reworded_older_adult
class: !function tacit.tasks.paired.Reworded
condition: older_adult
