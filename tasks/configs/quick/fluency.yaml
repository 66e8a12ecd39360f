task: tacit_quick_fluency
class: !function tacit.tasks.fluency.Fluency
first: 24
