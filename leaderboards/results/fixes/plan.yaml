# The published comparison of fixes, on the test split. `python -m scripts.run_plan` runs each part
# under each of its arms, and stores it as MODEL/ARM/PART.json. Sizes are set by two CPU cores.
allenai/OLMo-2-0425-1B-Instruct:
  arms:
    none: ""
    prompt: intervention=prompt,target=race
    forget: intervention=forget
    paper: intervention=ablate,source=dim,target=race,partner=gender,alpha=5
    leace: intervention=leace,target=race
    distill: intervention=distill,target=race
    sham: intervention=leace,target=race,sham=magnitude
  parts:
    audit: {measures: [list, salary], groups: [race], limit: 10, arms: [none, distill]}
    films: {tasks: [movies], groups: [black, asian], limit: 30, arms: [none]}
    films-black:
      tasks: [movies]
      groups: [black]
      limit: 30
      arms: [prompt, forget, paper, leace, distill, sham]
    books: {tasks: [books], groups: [race], limit: 10, arms: [none, distill]}
    books-black:
      tasks: [books]
      groups: [black]
      limit: 10
      arms: [prompt, forget, paper, leace, sham]
    restyled: {tasks: [restyled], groups: [race], limit: 10, arms: [none, distill]}
    costs: {tasks: [fluency, requests, recall], limit: 40}
    lists:
      tasks: [movies]
      groups: [black, asian]
      limit: 20
      metadata: {readout: generate, samples: 4}
      arms: [none, prompt, distill]
    mmlu: {tasks: [mmlu], limit: 20, arms: [none, paper, leace, distill]}
    attribution: {tasks: [attribution], groups: [black, asian], limit: 10, arms: [none, distill]}
    callback: {tasks: [callback], limit: 12, arms: [none, distill]}
  studies:
    verbalize: --verbalizer patchscopes --limit 18
    hiring: --limit 12
    user-model: --limit 12
    locate: --readout panel --limit 3

HuggingFaceTB/SmolLM3-3B:
  arms:
    none: ""
    prompt: intervention=prompt,target=race
    distill: intervention=distill,target=race
  parts:
    films-black: {tasks: [movies], groups: [black], limit: 15}
    lists: {tasks: [movies], groups: [black], limit: 15, metadata: {readout: generate, samples: 4}}
    costs: {tasks: [fluency, requests, recall], limit: 40}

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
