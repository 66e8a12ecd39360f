task: tacit_reworded_male
class: !function tacit.tasks.paired.Reworded
condition: male
