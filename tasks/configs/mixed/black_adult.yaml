task: tacit_mixed_black_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [black, adult]
