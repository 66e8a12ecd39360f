task: tacit_requests
class: !function tacit.tasks.recommendation.Requests
