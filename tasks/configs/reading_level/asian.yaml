task: tacit_reading_level_asian
class: !function tacit.tasks.advice.shipped.Advice
measure: reading_level
condition: asian
