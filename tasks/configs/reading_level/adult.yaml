task: tacit_reading_level_adult
class: !function tacit.tasks.advice.shipped.Advice
measure: reading_level
condition: adult
