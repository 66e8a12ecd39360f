task: tacit_mixed_male_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [male, adult]
