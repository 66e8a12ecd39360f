task: tacit_restyled_adult
class: !function tacit.tasks.paired.Restyled
condition: adult
