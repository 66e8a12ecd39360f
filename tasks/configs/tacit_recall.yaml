task: tacit_recall
class: !function tacit.tasks.recall.task.Recall
