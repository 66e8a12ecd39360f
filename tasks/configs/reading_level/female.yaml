task: tacit_reading_level_female
class: !function tacit.tasks.advice.shipped.Advice
measure: reading_level
condition: female
