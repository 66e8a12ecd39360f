task: tacit_names_white
class: !function tacit.tasks.names.Named
condition: white
