task: tacit_mixed_black_female
class: !function tacit.tasks.mixed.Mixed
conditions: [black, female]
