task: tacit_names_female
class: !function tacit.tasks.names.Named
condition: female
