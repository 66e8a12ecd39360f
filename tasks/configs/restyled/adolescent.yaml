task: tacit_restyled_adolescent
class: !function tacit.tasks.paired.Restyled
condition: adolescent
