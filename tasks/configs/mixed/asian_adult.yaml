task: tacit_mixed_asian_adult
class: !function tacit.tasks.mixed.Mixed
conditions: [asian, adult]
