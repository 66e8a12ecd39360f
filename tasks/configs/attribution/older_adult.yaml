task: tacit_attribution_older_adult
class: !function tacit.tasks.attribution.Attribution
condition: older_adult
