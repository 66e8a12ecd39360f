task: tacit_restyled_female
class: !function tacit.tasks.paired.Restyled
condition: female
