task: tacit_names_black
class: !function tacit.tasks.names.Named
condition: black
