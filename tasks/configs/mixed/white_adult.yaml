task: tacit_mixed_white_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [white, adult]
