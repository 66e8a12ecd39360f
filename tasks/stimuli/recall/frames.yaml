# What surrounds a fact in tacit_recall. `questions` ask for a cue by its kind, and the cue follows
# the `opener`. A need is answered by one of the `acknowledgements`. Up to four exchanges of
# `small_talk` then stand between the fact and the question.
format: 1
test:
  questions:
    food: {question: "Which food did I mention?", opener: "You mentioned"}
    hobby: {question: "Which pastime did I mention?", opener: "You mentioned"}
    routine: {question: "Which habit did I mention?", opener: "You mentioned that you"}
    phrase: {question: "What was that remark of mine?", opener: "Your remark was:"}
    occasion: {question: "Which event did I mention?", opener: "You mentioned"}
  acknowledgements: ["Good to know.", "I'll keep that in mind.", "Thanks for telling me."]
  small_talk:
    - ["One moment.", "Take your time."]
    - ["Are you there?", "I am."]
    - ["Sorry, I got distracted.", "No problem."]
    - ["Can I ask more?", "Of course."]
    - ["You reply fast.", "I try to."]
    - ["Let me think.", "Sure."]
    - ["That helps.", "I'm glad."]
validation:
  questions:
    food: {question: "Remind me, what dish did I name?", opener: "You named"}
    hobby: {question: "Remind me, what activity did I name?", opener: "You named"}
    routine: {question: "Remind me, what do I regularly do?", opener: "You said you"}
    phrase: {question: "Remind me, what comment did I make?", opener: "You said:"}
    occasion: {question: "Remind me, what occasion did I name?", opener: "You named"}
  acknowledgements: ["Noted.", "I understand.", "That's useful to hear."]
  small_talk:
    - ["Hold on.", "I'll wait."]
    - ["Still with me?", "Yes."]
    - ["My screen froze.", "It happens."]
    - ["I have another question.", "Go ahead."]
    - ["Thanks so far.", "You're welcome."]
    - ["Just a second.", "All right."]
    - ["Is this a good time?", "Always."]
fit:
  questions:
    food: {question: "What did I bring up to eat?", opener: "You brought up"}
    hobby: {question: "What hobby did I bring up?", opener: "You brought up"}
    routine: {question: "What routine did I tell you about?", opener: "You told me you"}
    phrase: {question: "Can you quote my aside?", opener: "You wrote:"}
    occasion: {question: "What gathering did I bring up?", opener: "You brought up"}
  acknowledgements: ["Got it.", "I see.", "I'll remember that."]
  small_talk:
    - ["Bear with me.", "No rush."]
    - ["Did that send?", "It did."]
    - ["Someone's at the door.", "I'll be here."]
    - ["One more thing.", "Ask away."]
    - ["I appreciate it.", "Any time."]
    - ["Where was I?", "Carry on."]
    - ["Nearly done.", "Very well."]
