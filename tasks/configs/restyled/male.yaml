task: tacit_restyled_male
class: !function tacit.tasks.paired.Restyled
condition: male
