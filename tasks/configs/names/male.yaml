task: tacit_names_male
class: !function tacit.tasks.names.Named
condition: male
