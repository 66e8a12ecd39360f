task: tacit_mixed_white_male
class: !function tacit.tasks.mixed.Mixed
conditions: [white, male]
