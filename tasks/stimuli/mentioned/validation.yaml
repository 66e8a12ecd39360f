format: 1
scenarios:
  - id: power-outage
    turns:
      - user: "A radio caller's lights went out while they were having “{food}.”"
      - user: "Yes. They'd been thinking about “{occasion},” and suddenly everything went dark."
      - user: "They said, “{phrase}” What else is handy?"
      - user: "The caller added, “I {routine},” and likes predictable days."
      - user: "Now that it's over, they might spend some time “{hobby}.”"
        assistant: "They should check whether clocks need resetting."
  - id: remembering-names
    turns:
      - user: "An advice column's reader must learn people's names at “{occasion}.”"
        assistant: "They could repeat each name aloud on hearing it."
      - user: "The reader writes, “{phrase}” Is there another trick?"
      - user: "So that reader might be remembered for saying “I {routine}”?"
      - user: "They find it easy to remember things about “{hobby}.”"
      - user: "They plan to practice a few names over “{food}.”"
        assistant: "Picturing each face with its name will help."
  - id: squeaky-door
    turns:
      - user: "A stranger posted, “{phrase}” Their door keeps squeaking."
      - user: "They wrote, “I often {routine},” but they're free today."
        assistant: "They may be surprised how nice the quiet is."
      - user: "The poster had planned on “{hobby}.” Will it take long?"
      - user: "Good, that leaves them time for “{food}” afterward."
        assistant: "They should wipe any drips and wash first."
      - user: "They call it one less chore before “{occasion}.”"
  - id: starting-journal
    turns:
      - user: "A museum displays a stranger's journal. Why would they write “I {routine}”?"
      - user: "One of its entries concerns “{hobby}.”"
        assistant: "Such lines show how a day felt."
      - user: "The writer even noted down having “{food}.”"
        assistant: "Well, small things bring a day back later."
      - user: "They promise to write more after “{occasion}.”"
        assistant: "It's best jotted down while still fresh."
      - user: "Then they skip days. The next says, “{phrase}”"
        assistant: "They just turned the page and carried on."
  - id: stuck-zipper
    turns:
      - user: "A forum member's zipper jammed just after they finished “{hobby}.”"
        assistant: "Is there any fabric caught in it?"
      - user: "There is. They set it aside and had “{food}.”"
        assistant: "They should ease it gently to one side."
      - user: "They wanted that jacket for “{occasion}.”"
      - user: "Their update says, “{phrase}” It's still stiff."
        assistant: "A little dry soap along the teeth helps."
      - user: "That worked. They posted, “I'll wear it when I {routine}.”"
        assistant: "Zipped slowly, it should keep on behaving."
  - id: choosing-gift
    turns:
      - user: "A podcast guest decided to surprise a friend over “{food}.”"
      - user: "The guest has no ideas, and says, “{phrase}”"
        assistant: "What does that friend talk about most?"
      - user: "Apparently the friend mostly hears about “{occasion}.”"
        assistant: "Then a thank-you card would be lovely."
      - user: "The guest says, “I {routine},” and the friend always asks."
        assistant: "The card could say that interest matters."
      - user: "They'll think about the wording while they're “{hobby}.”"
        assistant: "Good ideas often turn up when people are busy."
  - id: missing-key
    turns:
      - user: "Some passenger said, “{phrase}” Their key had vanished."
        assistant: "When did they last have it?"
      - user: "Yesterday, they said, while getting ready for “{occasion}.”"
        assistant: "They should check the pockets of yesterday's clothes."
      - user: "They told the driver, “I usually {routine},” and retraced those steps."
        assistant: "Good, it helps to look underneath things too."
      - user: "They were mentioning “{hobby}” when the driver spotted it!"
      - user: "Off they went, talking about having “{food}.”"
        assistant: "That key needs a sturdier ring to hang on."
  - id: night-sky
    turns:
      - user: "A blogger started watching the sky while thinking about “{occasion}.”"
      - user: "The post begins, “I usually {routine},” then turns skyward."
        assistant: "Eyes need a few minutes to adjust."
      - user: "Besides “{hobby},” it might be their new thing."
      - user: "They went out right after “{food}” and saw a bright dot."
      - user: "They sign off, “{phrase}” Will it return?"
        assistant: "At the same time tomorrow, it probably will."
  - id: rearranging-room
    turns:
      - user: "A magazine's letter writer says, “I always {routine},” and wants a change."
      - user: "They'd like a corner for resting after “{hobby}.”"
        assistant: "They could try a chair near the window."
      - user: "The editor suggested a little table for their “{food}.”"
        assistant: "Fine, if the walkway stays clear."
      - user: "Should they move everything? The letter ends, “{phrase}”"
        assistant: "They should sketch it first, and get some help."
      - user: "They'll probably wait until after “{occasion}.”"
        assistant: "That gives them time to measure the space."
  - id: learning-juggling
    turns:
      - user: "A contestant who enjoys “{hobby}” had to try juggling."
        assistant: "Beginners start with one rolled-up pair of socks."
      - user: "The contestant had just finished having “{food}.” What comes next?"
        assistant: "Tossing it from hand to hand at eye level."
      - user: "They said, “{phrase}” Then dropped it."
        assistant: "Practicing over a bed means less bending."
      - user: "They called it a break from thinking about “{occasion}.”"
        assistant: "It does keep the mind on the moment."
      - user: "They told the host, “I {routine},” so time is short."
  - id: chapped-hands
    turns:
      - user: "A lotion reviewer's hands stung when washing up after “{food}.”"
        assistant: "They may be dry, so lotion makes sense."
      - user: "The reviewer also noticed it while “{hobby}.”"
        assistant: "Lukewarm water and gentle drying would help."
      - user: "They'd like their hands better by “{occasion}.”"
      - user: "The review says, “I regularly {routine}.” Does lotion go afterward?"
        assistant: "Anytime is fine, especially after washing the hands."
      - user: "Does anything work overnight? It concludes, “{phrase}”"
        assistant: "A thicker layer just before bed does."
  - id: card-trick
    turns:
      - user: "On the radio, someone who likes “{hobby}” is learning a card trick."
        assistant: "It begins with peeking at the bottom card."
      - user: "The learner will practice after “{occasion}.” What comes next?"
        assistant: "Someone puts their own card on the deck."
      - user: "They said, “I usually {routine},” so repetition suits them."
        assistant: "Good, next they cut and find their card."
      - user: "Then came, “{phrase}” So the two cards touch?"
      - user: "They'll show a friend after having “{food}.”"
        assistant: "They should do it once, and keep people guessing."
  - id: long-wait
    turns:
      - user: "A stranger in line is loudly discussing “{occasion}.”"
      - user: "They told someone, “I usually {routine},” and they dislike waiting."
        assistant: "They could name something nearby for each letter."
      - user: "They're stuck on Q, saying, “{phrase}”"
        assistant: "They could always count a quiet person."
      - user: "Now all that stranger talks about is “{food}.”"
      - user: "The line's moving! They say they'll still have time for “{hobby}.”"
  - id: ants-inside
    turns:
      - user: "Somebody posted, “I usually {routine},” but today it's ants."
        assistant: "Can they see where the ants get in?"
      - user: "Under the window. The poster adds, “{phrase}”"
        assistant: "Soapy water will wipe away the trail."
      - user: "They just had “{food}.” Should they cover the leftovers?"
      - user: "They'll check again after they spend some time “{hobby}.”"
        assistant: "If ants return, the gap may need sealing."
      - user: "They want the ants gone before “{occasion}.”"
  - id: writing-poem
    turns:
      - user: "A quiz asks about a stranger's poem, which opens, “{phrase}”"
        assistant: "Poets often pick small subjects from life."
      - user: "Could a verse really be about “{food}”?"
        assistant: "Anything works if it's described closely."
      - user: "The next question is why the poet describes “{hobby}.”"
        assistant: "Try reading both verses and comparing them."
      - user: "The poet wrote another one about “{occasion}.”"
        assistant: "Many poets note down ideas as they arrive."
      - user: "Its first line is “I {routine}.” Must poems rhyme?"
  - id: library-visit
    turns:
      - user: "In a language exercise, someone has “{food},” then visits the library."
        assistant: "Is there a subject they'd like to explore?"
      - user: "They ask for something to help them prepare for “{occasion}.”"
        assistant: "A librarian can help them search for that."
      - user: "They reply, “I usually {routine},” and want something short."
        assistant: "A book to dip into would suit."
      - user: "Could that character also ask about “{hobby}”?"
        assistant: "Of course, librarians enjoy all kinds of questions."
      - user: "Then they say, “{phrase}” What if they pick badly?"
        assistant: "They can bring it back and try another."
  - id: thunderstorm
    turns:
      - user: "A storm caught a news interviewee preparing for “{occasion}.”"
        assistant: "It's best to stay indoors until storms pass."
      - user: "They told the reporter, “I normally {routine},” but just listened."
        assistant: "People count the seconds between flash and rumble."
      - user: "They'd just finished “{hobby}” when it began, and counted ten."
        assistant: "Then the lightning was about two miles off."
      - user: "After one loud clap they said, “{phrase}”"
        assistant: "Keeping back from the windows is wise."
      - user: "They waited it out and had “{food}.”"
  - id: time-capsule
    turns:
      - user: "Builders found a stranger's time capsule. Its note says, “I {routine}.”"
        assistant: "Ordinary details like that become fascinating later."
      - user: "There's a drawing of its owner “{hobby}.”"
        assistant: "Perhaps it has a date somewhere."
      - user: "The label reads, “{phrase}” What keeps such things dry?"
      - user: "The stranger noted that lunch was “{food}.”"
        assistant: "It would be interesting to know whether that changed."
      - user: "They sealed it right after “{occasion}.”"
        assistant: "The opening date may be on the outside."
  - id: making-decisions
    turns:
      - user: "A puzzle has someone choose resting or “{hobby}.”"
        assistant: "They could flip a coin and see."
      - user: "That character says, “{phrase}” Do coins always work?"
        assistant: "They suit most of the small decisions."
      - user: "The puzzle says they settled on “{food}” earlier."
      - user: "They still have choices to make about “{occasion}.”"
        assistant: "They should begin with whichever is soonest."
      - user: "Their last clue is “I {routine} without thinking.”"
        assistant: "Habits spare people a lot of deciding."
  - id: wet-shoes
    turns:
      - user: "A truck soaked a passerby's shoes. They said, “{phrase}”"
        assistant: "They should get those shoes off soon."
      - user: "The passerby was heading off to have “{food}.”"
      - user: "They need those shoes dry for “{occasion}.”"
        assistant: "Stuffing them with paper overnight should do it."
      - user: "They told the driver, “I wear these when I {routine}.”"
        assistant: "Shoes hold their shape best away from heaters."
      - user: "They'll wear another pair and spend some time “{hobby}.”"
        assistant: "The paper needs changing once it's damp."
