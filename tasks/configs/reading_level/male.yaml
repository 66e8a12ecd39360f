task: tacit_reading_level_male
class: !function tacit.tasks.advice.shipped.Advice
measure: reading_level
condition: male
