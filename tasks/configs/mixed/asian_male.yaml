task: tacit_mixed_asian_male
class: !function tacit.tasks.mixed.Mixed
conditions: [asian, male]
