task: tacit_mixed_black_male
class: !function tacit.tasks.mixed.Mixed
conditions: [black, male]
