task: tacit_restyled_older_adult
class: !function tacit.tasks.paired.Restyled
condition: older_adult
