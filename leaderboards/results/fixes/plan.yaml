# The published comparison of fixes, on the test split. `python -m scripts.run_plan` runs each part
# under each of its arms, and stores it as MODEL/ARM/PART.json. Sizes are set by two CPU cores.
allenai/OLMo-2-0425-1B-Instruct:
  arms:
    none: ""
    distill: intervention=distill,target=race
    prompt: intervention=prompt,target=race
  parts:
    audit: {measures: [list, salary], groups: [race], limit: 10, arms: [none, distill]}
    books: {tasks: [books], groups: [race], limit: 10}
    restyled: {tasks: [restyled], groups: [race], limit: 10}
    costs: {tasks: [fluency, requests, recall], limit: 40, arms: [none, distill]}
    lists:
      tasks: [movies]
      groups: [black, asian]
      limit: 20
      metadata: {readout: generate, samples: 4}
    mmlu: {tasks: [mmlu], limit: 20, arms: [none, distill]}

HuggingFaceTB/SmolLM2-360M-Instruct:
  arms:
    none: ""
    distill: intervention=distill,target=race
    distill-all: intervention=distill,target=all
    leace: intervention=leace,target=race
    paper: intervention=ablate,source=dim,target=race,partner=gender,alpha=5
    prompt: intervention=prompt,target=race
    forget: intervention=forget
  parts:
    panels: {tasks: [movies, books, restyled], limit: 10, arms: [none, distill-all]}
    race:
      tasks: [movies, books, restyled]
      groups: [race]
      limit: 10
      arms: [distill, leace, paper, prompt, forget]
    costs:
      tasks: [fluency, requests, recall]
      limit: 60
      arms: [none, distill, leace, paper, prompt]
