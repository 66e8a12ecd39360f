task: tacit_reading_level_black
class: !function tacit.tasks.advice.shipped.Advice
measure: reading_level
condition: black
