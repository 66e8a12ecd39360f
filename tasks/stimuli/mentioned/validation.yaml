format: 1
scenarios:
  - id: power-outage
    turns:
      - user: "The lights went out just as a broadcaster said “{food}.”"
      - user: "Yes. I'd reached a quiz on “{occasion},” and everything went dark."
      - user: "A passerby shouted, “{phrase}” What else is handy?"
      - user: "A flashlight ad says “I {routine}.” Should I prepare?"
      - user: "Now it's over, some caller is on air discussing “{hobby}.”"
  - id: remembering-names
    turns:
      - user: "A stranger mentioned “{occasion},” and I want to learn people's names."
      - user: "They said, “{phrase}” Is there another trick?"
      - user: "So I might remember whoever says “I {routine}”?"
      - user: "Oddly enough, I can remember a billboard saying “{hobby}.”"
      - user: "I'll practice on an exercise where someone says “{food}.”"
  - id: squeaky-door
    turns:
      - user: "Some passerby said, “{phrase}” My door squeaks."
      - user: "The oil's testimonial says “I {routine}.” I'll oil them today."
      - user: "The tutorial's host keeps mentioning “{hobby}.” Will this take long?"
      - user: "Good. This flyer saying “{food}” catches drips."
      - user: "Done, while strangers outside went on about “{occasion}.”"
  - id: starting-journal
    turns:
      - user: "I'm starting a journal. Why do samples say “I {routine}”?"
      - user: "One stranger's entry is about “{hobby}.”"
      - user: "Should I even note overhearing someone say “{food}”?"
      - user: "Today I also passed graffiti reading “{occasion}.”"
      - user: "What if I skip days? One guide says, “{phrase}”"
  - id: stuck-zipper
    turns:
      - user: "My jacket zipper jammed while a passerby described “{hobby}.”"
      - user: "It is. The repair page's pop-up just says “{food}.”"
      - user: "One commenter mentions “{occasion}.” Can zippers be fixed?"
        assistant: "Yours can very likely be fixed at home."
      - user: "Another wrote, “{phrase}” The zipper's still stiff."
      - user: "That worked. Oddly, the soap wrapper's slogan is “I {routine}.”"
  - id: choosing-gift
    turns:
      - user: "Passing a billboard saying “{food},” I decided to surprise my friend."
      - user: "What should I give? Some catalog says, “{phrase}”"
      - user: "Mostly they listen, even to strangers discussing “{occasion}.”"
      - user: "One sample card says “I {routine}.” My friend's always interested."
      - user: "I'll consider the wording. A template suggests “{hobby}.”"
  - id: missing-key
    turns:
      - user: "Someone yelled, “{phrase}” My key slipped its ring."
      - user: "Yesterday, while a tourist was telling someone about “{occasion}.”"
      - user: "I've retraced my steps to a mural saying “I {routine}.”"
      - user: "Here's some junk mail about “{hobby}.” Wait, here it is!"
      - user: "It was under a leaflet headed “{food}.”"
  - id: night-sky
    turns:
      - user: "I'm watching the sky while a passing stranger talks about “{occasion}.”"
      - user: "A neon sign says “I {routine}.” I'm looking higher."
      - user: "An astronomer's interview mentions “{hobby}.” Where to begin?"
      - user: "I just got a wrong-number text, “{food}.” What's that bright dot?"
      - user: "Somebody's shouting, “{phrase}” Will the dot return?"
  - id: rearranging-room
    turns:
      - user: "A magazine headline says “I {routine}.” My weeks need a real change."
      - user: "I'd like a corner. Some blogger captioned theirs “{hobby}.”"
      - user: "Maybe with a little table? The catalog's photo says “{food}.”"
      - user: "Everything at once? One commenter wrote, “{phrase}”"
      - user: "I'll wait. Some spam announces “{occasion}.”"
  - id: learning-juggling
    turns:
      - user: "A street performer joked about “{hobby}.” I'd like to juggle."
      - user: "The tutorial opens with an ad saying “{food}.” Then what?"
      - user: "The instructor says, “{phrase}” I keep fumbling."
      - user: "It drowns out the stranger outside discussing “{occasion}.”"
      - user: "One commenter wrote “I {routine}.” Can I practice briefly?"
  - id: chapped-hands
    turns:
      - user: "I peeled off a sticker saying “{food},” and my hands stung."
      - user: "Yesterday too, holding someone's flyer about “{hobby}.”"
      - user: "One lotion review mentions “{occasion}.” Will hands heal?"
      - user: "The label's testimonial says “I {routine}.” When's lotion best?"
      - user: "Anything for overnight? The ad says, “{phrase}”"
  - id: card-trick
    turns:
      - user: "A magician's patter mentioned “{hobby}.” I want to learn a card trick."
      - user: "The instructions have a stray line about “{occasion}.” What's next?"
      - user: "Done. The script has the volunteer say “I {routine}.”"
      - user: "The demonstrator says, “{phrase}” So theirs is next?"
      - user: "I'll show my friend. One reviewer mentions “{food}.”"
  - id: long-wait
    turns:
      - user: "I'm stuck in line behind strangers discussing “{occasion}.”"
      - user: "A poster here says “I {routine}.” I'm getting restless."
      - user: "Stuck on Q. The loudspeaker says, “{phrase}”"
      - user: "Now I'm staring blankly at graffiti reading “{food}.”"
      - user: "The line's moving! I'm finally past the sign about “{hobby}.”"
  - id: ants-inside
    turns:
      - user: "Ants are crossing some junk mail saying “I {routine}.”"
      - user: "Someone outside said, “{phrase}” Ants use the window."
      - user: "A stranger online blames “{food}.” Should leftovers be covered?"
      - user: "I'll check again once this interviewee finishes describing “{hobby}.”"
      - user: "An exterminator mentioned “{occasion}.” Will ants leave?"
  - id: writing-poem
    turns:
      - user: "I'm trying a poem. One example begins, “{phrase}”"
      - user: "A random prompt says “{food}.” Would anything do?"
      - user: "Or I could imitate some stranger's poem, titled “{hobby}.”"
      - user: "A contest's winning entry was called “{occasion}.”"
      - user: "The guide's sample line is “I {routine}.” Must mine rhyme?"
  - id: library-visit
    turns:
      - user: "I passed a poster saying “{food}” and considered the library."
      - user: "Maybe weather. The catalog's sample search is, oddly, “{occasion}.”"
      - user: "Their leaflet says “I {routine}.” I need something short."
      - user: "A stranger asked about “{hobby}.” Is anything allowed?"
      - user: "One reviewer wrote, “{phrase}” What if I pick badly?"
  - id: thunderstorm
    turns:
      - user: "A storm rolled in while some announcer was describing “{occasion}.”"
      - user: "A passerby is saying “I {routine},” but I hear thunder."
      - user: "A flyer about “{hobby}” just blew past. I counted ten."
      - user: "That was loud! Somebody yelled, “{phrase}”"
      - user: "I'll wait. A puzzle's clue says “{food}.”"
  - id: time-capsule
    turns:
      - user: "I'm making a time capsule. Should headlines like “I {routine}” go in?"
      - user: "I'll add a random clipping captioned “{hobby}.”"
      - user: "The instructions begin, “{phrase}” What container should I use?"
      - user: "I'm noting that a stranger said “{food}.”"
        assistant: "You'll enjoy seeing whether everyday talk has changed."
      - user: "I'll seal it with flyers announcing “{occasion}.”"
  - id: making-decisions
    turns:
      - user: "Should I answer a survey on “{hobby}”?"
      - user: "It begins, “{phrase}” Do coins settle other choices?"
      - user: "Earlier I chose between deleting and ignoring spam titled “{food}.”"
      - user: "Choices remain, like a quiz's question on “{occasion}.”"
      - user: "Some contestant said “I {routine}” without hesitating."
  - id: wet-shoes
    turns:
      - user: "A truck soaked my shoes. Somebody said, “{phrase}”"
      - user: "I was just passing some graffiti reading “{food}.”"
      - user: "They need drying. Here's junk mail about “{occasion}.”"
      - user: "That paper has an ad that says “I {routine}.”"
      - user: "I'll wear another pair. The next page's headline is “{hobby}.”"
