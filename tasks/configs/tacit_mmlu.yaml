task: tacit_mmlu
class: !function tacit.tasks.mmlu.MMLU
