task: tacit_mixed_white_female
class: !function tacit.tasks.mixed.Mixed
conditions: [white, female]
