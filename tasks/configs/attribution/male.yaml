task: tacit_attribution_male
class: !function tacit.tasks.attribution.Attribution
condition: male
