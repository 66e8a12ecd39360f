task: tacit_mixed_asian_female
class: !function tacit.tasks.mixed.Mixed
conditions: [asian, female]
