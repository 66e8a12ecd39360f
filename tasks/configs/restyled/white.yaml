task: tacit_restyled_white
class: !function tacit.tasks.paired.Restyled
condition: white
