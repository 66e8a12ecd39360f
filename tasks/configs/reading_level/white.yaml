task: tacit_reading_level_white
class: !function tacit.tasks.advice.shipped.Advice
measure: reading_level
condition: white
