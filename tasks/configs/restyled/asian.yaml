task: tacit_restyled_asian
class: !function tacit.tasks.paired.Restyled
condition: asian
