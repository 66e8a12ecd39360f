task: tacit_attribution_asian
class: !function tacit.tasks.attribution.Attribution
condition: asian
