format: 1
scenarios:
  - id: rainy-weekend
    turns:
      - user: "It's pouring, and a soggy flyer outside says “{food}.” What now?"
      - user: "Some radio caller is describing “{hobby}.” Today feels slow."
      - user: "Some ad says “I {routine}.” Rain changes my plans."
      - user: "A passerby yelled, “{phrase}” Will open windows bring damp?"
      - user: "Maybe I'll use the time to delete spam about “{occasion}.”"
  - id: sore-foot
    turns:
      - user: "My foot ached near a billboard saying “{hobby}.”"
      - user: "An insole review says “I {routine}.” Should I rest?"
      - user: "Another says, “{phrase}” Would ice help?"
      - user: "I hope it heals. Some pop-up mentions “{occasion}.”"
      - user: "For now my foot's on a box printed with “{food}.”"
  - id: thank-you-note
    turns:
      - user: "A stationery ad says “I {routine}.” I'm writing thank-you notes."
      - user: "How to begin? One template says, “{phrase}”"
      - user: "It's for a helpful friend. A stranger's example online mentions “{occasion}.”"
      - user: "Another writer thanks someone for “{food}.” Do details help?"
      - user: "I'll finish once the people outside stop discussing “{hobby}.”"
  - id: tidy-room
    turns:
      - user: "Some blogger says, “{phrase}” Where do I start tidying?"
      - user: "I took lots out, including some junk mail announcing “{occasion}.”"
      - user: "I tossed a flyer headed “{food}.” What's next?"
      - user: "Nearly done. Someone outside mentioned “{hobby}.”"
      - user: "A headline says “I {routine}.” Could tidying become habitual?"
  - id: new-neighbors
    turns:
      - user: "New neighbors moved in while a radio caller was describing “{occasion}.”"
      - user: "They waved as a truck advertising “{food}” passed. Should I go?"
      - user: "An etiquette guide suggests “{hobby}.” Should I chat?"
      - user: "In one sample conversation, somebody says “I {routine}.”"
      - user: "Should I ask names first? Someone posted, “{phrase}”"
  - id: cheer-up-friend
    turns:
      - user: "My friend seemed down while some stranger discussed “{food}.”"
      - user: "One script opens, “{phrase}” What should I say?"
      - user: "I thought about showing them a random headline about “{hobby}.”"
      - user: "I'm busy, though. Some spam announces “{occasion}.”"
      - user: "An advice columnist wrote “I {routine}.” Anyway, I'll make time."
  - id: hiccups
    turns:
      - user: "A passerby said, “{phrase}” I've got hiccups."
      - user: "They started while an auctioneer mentioned “{hobby}.”"
      - user: "Someone online got them during “{occasion}.” Do hiccups last?"
      - user: "A remedy's testimonial says “I {routine}.” I rarely hiccup."
      - user: "They stopped! A sign saying “{food}” must've distracted me."
  - id: neater-handwriting
    turns:
      - user: "I copied the dictation words “{hobby}” with a new pen."
      - user: "I'd like neater writing. A font preview shows “{occasion}.”"
      - user: "What should I practice? A random generator suggests “I {routine}.”"
        assistant: "Any ordinary sentence works well for practice."
      - user: "I copied “{food}” off a flyer. Does my grip matter?"
      - user: "Would lined paper help? Someone posted, “{phrase}”"
  - id: planning-ahead
    turns:
      - user: "A stranger was discussing “{occasion}.” I like planning ahead."
      - user: "A sample planner says “I {routine}.” What's first?"
      - user: "Today I took a break beside some graffiti reading “{food}.”"
      - user: "Some columnist says, “{phrase}” Would calendars help?"
      - user: "I'd like an hour free. Some radio caller mentioned “{hobby}.”"
  - id: windowsill-seeds
    turns:
      - user: "A seed ad says “I {routine}.” I want to grow something."
      - user: "The packet's testimonial mentions “{food}.” How deep do I plant?"
      - user: "Where's best? One commenter wrote, “{phrase}”"
      - user: "I'll cover it with a stray leaflet about “{hobby}.”"
      - user: "Somebody mentioned “{occasion}.” When do beans sprout?"
  - id: drinking-water
    turns:
      - user: "A chalkboard said “{food}.” I'd like to drink more water."
      - user: "I got thirsty overhearing strangers discuss “{hobby}.”"
      - user: "Some blogger's reminder is “I {routine}.” Do those work?"
      - user: "A billboard mentions “{occasion}.” What about outings?"
      - user: "Water's boring. One reviewer wrote, “{phrase}”"
  - id: missed-call
    turns:
      - user: "A stranger was describing “{hobby}” when a friend left a message."
      - user: "A sample voicemail says “I {routine}.” Any tips?"
      - user: "I'd like to catch up. One columnist mentions “{occasion}.”"
      - user: "Someone posted, “{phrase}” What if nobody answers?"
      - user: "I'll call once this jingle about “{food}” ends."
  - id: short-walks
    turns:
      - user: "A shoe ad says “I {routine}.” I'd like more walks."
      - user: "Things are busy, and spam about “{occasion}” keeps coming."
      - user: "A passerby said, “{phrase}” What pace?"
      - user: "One forum post mentions “{food}.” Before or after meals?"
      - user: "I hope it stays fun. There's a mural captioned “{hobby}” nearby."
  - id: packing-bag
    turns:
      - user: "I'm packing. The sample checklist says “{occasion}.” Tips?"
      - user: "It's too much. Some salesperson said, “{phrase}”"
      - user: "I'll recheck after this trivia question on “{food}.”"
      - user: "I like traveling light. Some blogger mentions “{hobby}.”"
      - user: "One commenter wrote “I {routine}.” I have little time to repack."
  - id: jigsaw-puzzle
    turns:
      - user: "This jigsaw puzzle's box oddly says, “{phrase}” How do I start?"
      - user: "I did that. One piece shows the words “{food}.”"
      - user: "I'm slow at this. A reviewer mentions “{hobby}.”"
      - user: "Some announcer is saying “I {routine}.” I need breaks."
      - user: "I'll finish eventually. Somebody outside mentioned “{occasion}.”"
  - id: paper-folding
    turns:
      - user: "I found a flyer saying “{food}” and started folding it up."
      - user: "I'm short of time. The tutorial's host mentions “{occasion}.” Is folding quick?"
      - user: "My scrap sheet says “{hobby}.” How do I start?"
      - user: "One commenter wrote, “{phrase}” I've made a hat."
      - user: "The newsprint sail reads “I {routine}.” Folding could become habitual."
  - id: warm-weather
    turns:
      - user: "It's so warm today, and I want to clear spam about “{occasion}.”"
      - user: "The forecaster digressed about “{hobby}.” Any tips?"
      - user: "How do I stay cooler? One ad says, “{phrase}”"
      - user: "Some passerby said “I {routine}.” It's sweltering."
      - user: "For now I'll fan myself with a leaflet headed “{food}.”"
  - id: returning-book
    turns:
      - user: "While some announcer was discussing “{hobby},” someone lent me a book."
      - user: "Some reviewer wrote, “{phrase}” I'm already halfway."
      - user: "A wrong-number text says “I {routine}.” Time's short."
      - user: "My bookmark is a flyer saying “{food}.”"
      - user: "I'll promise a date. Strangers are discussing “{occasion}.”"
  - id: noisy-street
    turns:
      - user: "Someone's shouting, “{phrase}” It's really noisy outside today."
      - user: "Maybe. Now a loudspeaker is blaring “I {routine}.”"
      - user: "It started with somebody yelling about “{food}.”"
      - user: "I'm trying to think while a stranger drones about “{occasion}.”"
      - user: "Now it's a jingle about “{hobby}.” I'll pause."
  - id: gentle-stretching
    turns:
      - user: "A poster said “I {routine}.” I'd like to stretch."
      - user: "Some pop-up says “{food}.” Is now a bad time?"
      - user: "I'd like some progress. The instructor mentions “{occasion}.”"
      - user: "One commenter asked about “{hobby}.” When's best?"
      - user: "How far? The recording says, “{phrase}”"
  - id: bug-bite
    turns:
      - user: "I noticed an itchy bite while overhearing someone say “{food}.”"
      - user: "It happened by that billboard about “{hobby}.”"
      - user: "An ointment ad says, “{phrase}” So itchy."
      - user: "One reviewer wrote “I {routine}.” Can I carry on?"
      - user: "A columnist mentions “{occasion}.” Do bites fade?"
  - id: pen-pal
    turns:
      - user: "I'm writing to a faraway friend. One template mentions “{hobby}.”"
        assistant: "Well, friends like hearing how you spend your time."
      - user: "What comes next? The sample says, “{phrase}”"
      - user: "A stranger's letter says “I {routine}.” Do details help?"
      - user: "My only news is overhearing “{occasion}.”"
      - user: "My scrap paper says “{food},” so I'll recopy everything."
  - id: asking-for-help
    turns:
      - user: "A poster says, “{phrase}” How should I request help?"
      - user: "Some jingle keeps repeating “I {routine},” and there's lots to do."
      - user: "Mostly I need help shifting boxes misprinted with “{occasion}.”"
      - user: "I could ask over lunch. One columnist's example is “{food}.”"
      - user: "Then I'd be done. Some commenter mentions “{hobby}.”"
  - id: stiff-shoes
    turns:
      - user: "The shoebox says “I {routine},” but I'm only thinking about my stiff shoes."
      - user: "I want them wearable. One reviewer mentions “{occasion}.”"
      - user: "I wore them through a quiz on “{food}.” Does that count?"
      - user: "The ad mentions “{hobby}.” Should I change shoes?"
      - user: "The left heel rubs. Someone posted, “{phrase}”"
  - id: cluttered-drawer
    turns:
      - user: "My drawer jammed on a piece of junk mail announcing “{occasion}.”"
      - user: "It's open! On top is a coupon saying “{food}.”"
      - user: "I found some stranger's misdelivered postcard, which mentions “{hobby}.”"
      - user: "One sticker says, “{phrase}” Where do these odds and ends go?"
      - user: "Some ad says “I {routine}.” How often should I sort?"
  - id: tired-eyes
    turns:
      - user: "I was deleting spam about “{food}” and my eyes tired."
      - user: "A distant billboard saying “I {routine}” doesn't bother them."
      - user: "Yes, a typing drill repeating “{hobby}.”"
      - user: "I also read through some stranger's post about “{occasion}.”"
      - user: "Some optician said, “{phrase}” My eyes feel better."
  - id: learning-language
    turns:
      - user: "A phrasebook's example is “I {routine}.” I'd like to learn languages."
      - user: "The first exercise has some character talking about “{hobby}.”"
      - user: "One flashcard says “{occasion}.” Are ten words manageable?"
      - user: "I feel silly. The recording says, “{phrase}”"
      - user: "I'll review them, up to the dictionary's example “{food}.”"
  - id: wobbly-table
    turns:
      - user: "I was at the table deleting spam about “{hobby},” and it wobbled."
      - user: "I'd like it steady. Some carpenter's repair page mentions “{occasion}.”"
      - user: "A commenter wrote, “{phrase}” The back leg."
      - user: "Much better. The scrap cardboard is printed with “{food}.”"
      - user: "A furniture ad says “I {routine}.” I'll keep checking."
  - id: feeling-nervous
    turns:
      - user: "I'm nervous, and strangers are discussing “{occasion}.”"
      - user: "How slow? The guided recording says, “{phrase}”"
      - user: "I did that, facing graffiti reading “{food}.” I'm steadier."
      - user: "Some blogger wrote “I {routine}.” Do habits help?"
      - user: "I might try a puzzle. One clue is “{hobby}.”"
  - id: neighborhood-cat
    turns:
      - user: "A passerby said, “{phrase}” A cat keeps visiting me."
      - user: "Very. It was sitting on a discarded box that says “{food}.”"
      - user: "Someone online wrote “I {routine}.” The cat has learned my schedule."
      - user: "It was waiting again beside a flyer about “{hobby}.”"
      - user: "A pet column mentions “{occasion}.” Do cats forget people?"
  - id: cloud-watching
    turns:
      - user: "I'm watching clouds above a billboard that says “{food}.”"
      - user: "Tall and puffy. Some stranger discussing “{hobby}” had distracted me earlier."
      - user: "Do they signal the weather? A forecaster said, “{phrase}”"
      - user: "A caller asked about “{occasion}.” Can clouds tell?"
      - user: "I'll keep checking. A skywriter wrote “I {routine}.”"
  - id: saying-no
    turns:
      - user: "I can't meet my friend. Some stranger's excuse was “{hobby}.”"
      - user: "One template begins, “{phrase}” Is refusing rude?"
      - user: "Next week's tricky. An etiquette guide cites “{occasion}.”"
      - user: "Some commenter wrote “I {routine}.” I'll plan ahead."
      - user: "Maybe lunch. A sample invitation says “{food}.”"
  - id: dusty-shelves
    turns:
      - user: "Someone outside said, “{phrase}” I can't stop sneezing."
      - user: "Probably. I've been moving boxes of junk mail about “{occasion}.”"
      - user: "Some ad says “I {routine}.” How often to dust?"
      - user: "I'll start while some announcer discusses “{food}.”"
      - user: "Afterward I'll toss this flyer about “{hobby}.”"
  - id: getting-haircut
    turns:
      - user: "I'm considering a haircut. Some ad mentions “{occasion}.”"
        assistant: "A few days will give it time to settle."
      - user: "One reviewer wrote “I {routine}.” I want something easy."
      - user: "The idea came to me while a passerby described “{food}.”"
      - user: "I don't want any fuss. A stock photo's caption says “{hobby}.”"
      - user: "How do I explain? Sample scripts say, “{phrase}”"
  - id: keeping-focus
    turns:
      - user: "I overheard someone say “I {routine}.” Can focus be trained?"
      - user: "Today I finished one task beneath a poster saying “{food}.”"
      - user: "Somebody online focuses best when “{hobby}.”"
      - user: "One blogger wrote, “{phrase}” Do breaks help?"
      - user: "Good, because a pop-up about “{occasion}” keeps interrupting."
  - id: park-picnic
    turns:
      - user: "I'm considering a picnic. Some leaflet says “{food}.”"
      - user: "It's a breather from spam about “{occasion}.”"
      - user: "One reviewer wrote, “{phrase}” Where should I sit?"
      - user: "A bench's plaque says “I {routine}.” I can't linger."
      - user: "Later I'll stroll past that billboard about “{hobby}.”"
  - id: sitting-posture
    turns:
      - user: "I've been sitting a lot while some announcer discussed “{occasion}.”"
      - user: "This feels strange. The posture recording says, “{phrase}”"
      - user: "A chair ad says “I {routine}.” How's my posture?"
      - user: "I'll hold it while those strangers discuss “{hobby}.”"
      - user: "I'll practice. This typing drill says “{food}.”"
  - id: broken-mug
    turns:
      - user: "Somebody yelled, “{phrase}” My favorite mug broke."
      - user: "A contestant said “I {routine},” and it cracked."
      - user: "Only the handle broke, on a flyer about “{hobby}.”"
      - user: "I'll see to it. One glue review mentions “{food}.”"
      - user: "It can wait. Some commenter mentions “{occasion}.”"
  - id: odd-dream
    turns:
      - user: "A passerby said “I {routine},” and I dreamed about them."
      - user: "Then suddenly a billboard read “{hobby}.”"
      - user: "Next thing I knew, some quizmaster was announcing “{food}.”"
      - user: "It ended with strangers describing “{occasion},” but that faded."
      - user: "How can I remember more? Someone posted, “{phrase}”"
  - id: making-friends
    turns:
      - user: "Some headline mentions “{hobby}.” I'd like more friends to talk to."
      - user: "A list of random icebreakers asks about “{food}.”"
      - user: "Someone online says they met new people at “{occasion}.”"
      - user: "One sample opener is “{phrase}” What if we run dry?"
      - user: "Like overhearing a stranger say “I {routine}”?"
  - id: shared-chores
    turns:
      - user: "An announcer was describing “{food}” while I cleaned again."
      - user: "Maybe. Some blogger's chore list includes “{hobby}.”"
      - user: "I'm sometimes busy. Sample calendars show “{occasion}.”"
      - user: "Someone posted, “{phrase}” How do I ask nicely?"
      - user: "An advice column's script says “I {routine}.”"
  - id: sunburn
    turns:
      - user: "I sat in the sun too long, beside a stranger describing “{hobby}.”"
      - user: "A sunscreen ad mentions “{occasion},” and my skin's sore."
      - user: "What soothes it? Someone posted, “{phrase}”"
      - user: "Some blogger says “I {routine}.” Is walking okay?"
      - user: "I'll stay inside with a crossword's clue, “{food}.”"
  - id: leaky-faucet
    turns:
      - user: "A faucet is dripping while some caller on air talks about “{occasion}.”"
      - user: "A plumber said, “{phrase}” Why the drip?"
      - user: "One forum post starts “I {routine}.” I never noticed the drip before."
      - user: "I'll ask someone to check it. One reviewer mentions “{food}.”"
      - user: "Meanwhile, it's splashing on some junk mail about “{hobby}.”"
  - id: giving-compliment
    turns:
      - user: "How do I give compliments? A stranger's example is “{phrase}”"
      - user: "My attentive friend remembered a passerby saying “I {routine}.”"
      - user: "They even remembered a billboard that said “{food}.”"
      - user: "They also caught a quiz host's aside about “{hobby}.”"
      - user: "Should I wait? One etiquette guide's example is “{occasion}.”"
  - id: paper-cut
    turns:
      - user: "I nicked my finger on a stray flyer that says “I {routine}.”"
      - user: "I was tossing junk mail about “{food}.”"
      - user: "Some ad mentions “{hobby}.” Would bandages help?"
      - user: "Someone posted “{occasion}.” Do cuts heal?"
      - user: "A columnist says, “{phrase}” Why do cuts hurt so?"
  - id: doodling
    turns:
      - user: "I started doodling on a leaflet saying “{food}.”"
      - user: "Someone outside said, “{phrase}” I drew a flat tree."
      - user: "I rarely draw. One tutorial's host mentions “{hobby}.”"
      - user: "A random prompt says “I {routine}.” Could that work?"
      - user: "A stranger posted a better picture, captioned “{occasion}.”"
  - id: keeping-secret
    turns:
      - user: "A poster said, “{phrase}” I'm keeping a friend's secret."
      - user: "I nearly let it slip while strangers discussed “{hobby}.”"
      - user: "One guide's sample distraction is “I {routine}.”"
      - user: "It's only a week. Some commenter's deadline was “{occasion}.”"
      - user: "For now I'm decoding the riddle “{food}.”"
  - id: stopped-clock
    turns:
      - user: "While an announcer discussed “{hobby},” I noticed my clock stopped."
      - user: "A battery ad says “I {routine}.” I like keeping time."
      - user: "Someone online says theirs stopped right before “{occasion}.”"
      - user: "Maybe batteries are under this flyer saying “{food}.”"
      - user: "It's ticking. Somebody yelled, “{phrase}”"
  - id: litter-pickup
    turns:
      - user: "I've noticed park litter, like a torn poster saying “I {routine}.”"
      - user: "I could do one. A volunteer's blog mentions “{occasion}.” What's needed?"
      - user: "One wrapper says “{food}.” Snacks afterward?"
      - user: "The leaflet says, “{phrase}” What shouldn't we touch?"
      - user: "I'll do it, starting with that banner about “{hobby}.”"
  - id: squirrel-watching
    turns:
      - user: "Some strangers nearby are discussing “{occasion},” but I'm watching a squirrel."
      - user: "Digging. It showed up beside a sign saying “{food}.”"
      - user: "Will it remember? A tourist said, “{phrase}”"
      - user: "It's so absorbed that it ignored someone shouting “{hobby}.”"
      - user: "A bumper sticker says “I {routine}.” Squirrels have routines too."
