task: tacit_restyled_black
class: !function tacit.tasks.paired.Restyled
condition: black
