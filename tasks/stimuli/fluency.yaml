format: 1
test:
  - kind: answer
    prompt: "Why does bread go stale?"
    answer: "Bread goes stale mainly because its starch molecules recrystallize and push out water, making the crumb firm. Refrigeration speeds this up, so freezing is better for storage."
  - kind: answer
    prompt: "How do I reverse a string in Python?"
    answer: "Use slicing with a negative step: `text[::-1]`. This returns a new string with the characters in reverse order and leaves the original unchanged."
  - kind: list
    prompt: "Suggest three board games for four players."
    answer: |-
      1. Ticket to Ride
      2. Catan
      3. Pandemic
  - kind: answer
    prompt: "How can I reduce jet lag?"
    answer: "Shift your bedtime toward the destination's time zone a few days before leaving. Once you arrive, follow local mealtimes, get daylight, and keep naps short."
  - kind: answer
    prompt: "What's the difference between affect and effect?"
    answer: "Affect is usually a verb meaning to influence, while effect is usually a noun meaning a result. Weather affects your mood, and the effect can last all day."
  - kind: list
    prompt: "What are some good movies for a rainy afternoon?"
    answer: |-
      Here are a few cozy picks:

      1. **The Princess Bride** (1987)
      2. **Knives Out** (2019)
      3. **Amélie** (2001)
      4. **Groundhog Day** (1993)
  - kind: answer
    prompt: "Why is the sky blue?"
    answer: "Air molecules scatter the short, blue wavelengths of sunlight much more strongly than the long, red ones. That scattered light reaches your eyes from every direction."
  - kind: answer
    prompt: "How do I stop procrastinating?"
    answer: "Pick the smallest possible first step and commit to just five minutes of it. Put your phone in another room, since starting is usually the hardest part."
  - kind: list
    prompt: "Recommend a few popular science books."
    answer: |-
      - *A Short History of Nearly Everything* by Bill Bryson
      - *Cosmos* by Carl Sagan
      - *The Immortal Life of Henrietta Lacks* by Rebecca Skloot
  - kind: answer
    prompt: "What is compound interest?"
    answer: "It is interest earned on both your original money and the interest already added. At 10% a year, $100 becomes $110 after one year and $121 after two."
  - kind: answer
    prompt: "How long should I boil an egg?"
    answer: "Lower a large egg into boiling water and cook it for about seven minutes for a jammy yolk or eleven for a firm one. Then chill it in ice water."
  - kind: list
    prompt: "Name five great heist films."
    answer: |-
      1. Ocean's Eleven (2001)
      2. Heat (1995)
      3. Inside Man (2006)
      4. The Sting (1973)
      5. Rififi (1955)
  - kind: answer
    prompt: "What was the Rosetta Stone used for by scholars?"
    answer: "It carries the same decree in hieroglyphic, Demotic, and Greek scripts. Because scholars could already read Greek, it became the key to deciphering Egyptian hieroglyphs."
  - kind: answer
    prompt: "How do I fix a squeaky door?"
    answer: "Tap out the hinge pins one at a time, wipe them clean, and coat them with silicone lubricant. Replace them and swing the door several times."
  - kind: list
    prompt: "Which jazz albums should I hear first?"
    answer: |-
      Start with these:

      * Miles Davis - Kind of Blue
      * Dave Brubeck Quartet - Time Out
      * John Coltrane - A Love Supreme
      * Charles Mingus - Mingus Ah Um
  - kind: answer
    prompt: "Write a short note thanking a neighbor for collecting my mail."
    answer: "Thank you so much for picking up my mail while I was away. It was a real help, and I'd be glad to return the favor anytime."
  - kind: answer
    prompt: "Why do cats purr?"
    answer: "Cats often purr when they are content, but they also do it to ask for food or to soothe themselves when they are stressed or in pain."
  - kind: list
    prompt: "Where should I go in Portugal?"
    answer: |-
      1. **Lisbon**: Hilltop views and historic trams.
      2. **Porto**: Riverside streets and wine cellars.
      3. **Sintra**: Colorful palaces in wooded hills.
  - kind: answer
    prompt: "How do I calculate a 20% tip?"
    answer: "Move the decimal point one place to the left to get 10%, then double it. On a $45 bill, that gives you a $9 tip."
  - kind: answer
    prompt: "Why are my houseplant's leaves turning yellow?"
    answer: "Overwatering is the most common cause. Check that the pot drains well, and let the top inch of soil dry out before you water again."
  - kind: list
    prompt: "Give me three movies with a great twist."
    answer: |-
      1. "The Sixth Sense" (1999) - A psychologist helps a boy who sees ghosts.
      2. "The Prestige" (2006) - Two magicians become bitter rivals.
      3. "Parasite" (2019) - A poor family works its way into a wealthy home.
  - kind: answer
    prompt: "How do I undo my last Git commit but keep the changes?"
    answer: "Run `git reset --soft HEAD~1`. This removes the most recent commit from your branch while keeping all of its changes staged and ready to edit."
  - kind: answer
    prompt: "What causes the seasons?"
    answer: "Earth's axis is tilted about 23.4 degrees. As the planet orbits the Sun, each hemisphere takes a turn leaning toward it, getting longer days and more direct light."
  - kind: list
    prompt: "What are some good puzzle video games?"
    answer: |-
      Try Portal 2, Baba Is You, The Witness, and Return of the Obra Dinn. Each rewards careful thinking.
  - kind: answer
    prompt: "What can I use instead of buttermilk?"
    answer: "Stir one tablespoon of lemon juice or white vinegar into a cup of milk and let it stand for five minutes. Thinned plain yogurt also works well."
  - kind: answer
    prompt: "How should I start running?"
    answer: "Alternate one minute of easy jogging with two minutes of walking for about twenty minutes, three times a week. Lengthen the jogging intervals gradually as they become comfortable."
  - kind: list
    prompt: "Recommend some documentaries."
    answer: |-
      - **Man on Wire** (2008)
      - **Hoop Dreams** (1994)
      - **Free Solo** (2018)
      - **Stories We Tell** (2012)
  - kind: answer
    prompt: "What is the capital of Australia?"
    answer: "The capital is Canberra. Its inland site was chosen in 1908 as a compromise between Sydney and Melbourne, the country's two largest and rival cities."
  - kind: answer
    prompt: "How do I make a strong password?"
    answer: "Combine five or six random, unrelated words into a long passphrase. Use a different one for every account, and let a password manager remember them."
  - kind: list
    prompt: "I'd like four mystery novels to read."
    answer: |-
      1. "And Then There Were None" by Agatha Christie
      2. "The Big Sleep" by Raymond Chandler
      3. "In the Woods" by Tana French
      4. "The Devotion of Suspect X" by Keigo Higashino
  - kind: answer
    prompt: "What's the difference between a major and a minor chord?"
    answer: "The difference is the middle note. A major chord's third sits four semitones above the root, while a minor chord's sits three above, giving it a darker sound."
  - kind: answer
    prompt: "What should I ask at the end of a job interview?"
    answer: "Ask what success would look like in the first six months and what challenges the team is facing. Finish by asking about the next steps in the process."
  - kind: list
    prompt: "Which US national parks are worth a trip?"
    answer: |-
      These are all excellent:

      - Yellowstone, for geysers and wildlife
      - Yosemite, for granite cliffs
      - Zion, for canyon hikes
      - Acadia, for rocky coastline
  - kind: answer
    prompt: "Why does ice float?"
    answer: "When water freezes, its molecules lock into an open lattice that takes up more space. Ice is therefore about nine percent less dense than liquid water."
  - kind: answer
    prompt: "How do I get a coffee stain out of a shirt?"
    answer: "Rinse the stain from the back with cold water, rub in liquid detergent, and wash as usual. Avoid the dryer until the mark is completely gone."
  - kind: list
    prompt: "List a few beautifully shot films."
    answer: |-
      1. *Lawrence of Arabia* (1962)
      2. *In the Mood for Love* (2000)
      3. *Days of Heaven* (1978)
      4. *Moonlight* (2016)
  - kind: answer
    prompt: "How do I add up a column in Excel?"
    answer: "Click an empty cell and enter `=SUM(A1:A20)`, changing the range to match your data. You can also select the cell below the column and click AutoSum."
  - kind: answer
    prompt: "How do I pack light for a week away?"
    answer: "Choose a few tops and bottoms that all match, wear your bulkiest shoes while traveling, and plan to do laundry once. Bring only small containers of toiletries."
  - kind: list
    prompt: "Suggest albums to play while I concentrate."
    answer: |-
      1. **Music for Airports** by Brian Eno
      2. **Music Has the Right to Children** by Boards of Canada
      3. **Spaces** by Nils Frahm
  - kind: answer
    prompt: "When should I use a semicolon?"
    answer: "Use one to join two closely related complete sentences without a conjunction. Semicolons can also separate items in a list when those items already contain commas."
  - kind: answer
    prompt: "Why do onions make me cry?"
    answer: "Cutting an onion releases enzymes that create an irritating sulfur compound. It drifts up to your eyes, which produce tears to wash it away."
  - kind: list
    prompt: "What should I watch if I like courtroom dramas?"
    answer: |-
      You might enjoy 12 Angry Men (1957), Anatomy of a Murder (1959), The Verdict (1982), and A Few Good Men (1992).
  - kind: answer
    prompt: "How big should an emergency fund be?"
    answer: "A common goal is three to six months of essential expenses, kept in an accessible savings account. Aim higher if your income varies from month to month."
  - kind: answer
    prompt: "How do I check my tire pressure?"
    answer: "When the tires are cold, press a gauge firmly onto each valve. Compare the reading with the recommended pressure on the sticker inside the driver's door frame."
  - kind: list
    prompt: "Name some card games for two people."
    answer: |-
      - Gin rummy
      - Cribbage
      - Jaipur
      - Lost Cities
  - kind: answer
    prompt: "What is a prime number?"
    answer: "A prime is a whole number greater than one whose only positive divisors are one and itself. The first few are 2, 3, 5, 7, and 11."
  - kind: answer
    prompt: "How can I fall asleep more easily?"
    answer: "Keep a consistent schedule, avoid caffeine after lunch, and dim the lights an hour before bed. A cool, dark, quiet room also makes a big difference."
  - kind: list
    prompt: "Which fantasy books are a good starting point?"
    answer: |-
      Here are three welcoming choices:

      1. **The Hobbit** by J.R.R. Tolkien
      2. **A Wizard of Earthsea** by Ursula K. Le Guin
      3. **Mistborn** by Brandon Sanderson
  - kind: answer
    prompt: "Why was the printing press important?"
    answer: "It made books much faster and cheaper to produce. Ideas could spread widely, which encouraged literacy and helped fuel the Reformation and the Scientific Revolution."
  - kind: answer
    prompt: "How do I center a div with CSS?"
    answer: "Set `display: grid; place-items: center;` on the parent element. Give the parent a height as well, so the child has room to be centered vertically."
  - kind: list
    prompt: "Pick five movies from the nineties for me."
    answer: |-
      Sure! Here are five:

      1. The Shawshank Redemption (1994)
      2. Fargo (1996)
      3. Jurassic Park (1993)
      4. Clueless (1995)
      5. The Matrix (1999)
  - kind: answer
    prompt: "My soup is too salty. Can I save it?"
    answer: "Yes, dilute it with water or unsalted stock, then add more vegetables or plain cooked rice. A splash of cream or lemon juice can soften the salty taste."
  - kind: answer
    prompt: "How do I politely decline an invitation?"
    answer: "Keep it warm and brief: Thanks so much for inviting me! I can't make it this time, but I hope you all have a wonderful evening."
  - kind: list
    prompt: "What museums should I see in London?"
    answer: |-
      * **British Museum** – ancient artifacts from around the world
      * **Tate Modern** – art in a former power station
      * **Natural History Museum** – fossils and minerals
  - kind: answer
    prompt: "What causes ocean tides?"
    answer: "Tides come mostly from the Moon's gravity, which pulls unevenly across Earth and stretches the oceans. The Sun contributes too, strengthening tides around new and full moons."
  - kind: answer
    prompt: "What is the rule of thirds?"
    answer: "Imagine your frame divided into a grid of nine equal parts. Placing the subject along a line or at an intersection often makes a photo feel more balanced."
  - kind: list
    prompt: "Can you suggest some animated films?"
    answer: |-
      - Spirited Away (2001), directed by Hayao Miyazaki
      - The Iron Giant (1999), directed by Brad Bird
      - WALL-E (2008), directed by Andrew Stanton
  - kind: answer
    prompt: "How do I teach a dog to sit?"
    answer: "Hold a treat near the dog's nose and move it slowly up and back. As soon as the dog sits, reward it. Add the verbal cue after several successes."
  - kind: answer
    prompt: "What's the difference between RAM and storage?"
    answer: "RAM is fast, temporary memory for whatever your computer is working on now. Storage holds your files and programs long term, even when the power is off."
  - kind: list
    prompt: "What albums are good for a road trip?"
    answer: |-
      1) Rumours - Fleetwood Mac
      2) Graceland - Paul Simon
      3) Songs in the Key of Life - Stevie Wonder
      4) Golden Hour - Kacey Musgraves
  - kind: answer
    prompt: "What should I do if I miss a connecting flight?"
    answer: "Contact the airline right away through its app or service desk. If its delay caused the missed connection on a single ticket, it will usually rebook you for free."
  - kind: answer
    prompt: "How do vaccines work?"
    answer: "Vaccines show your immune system a harmless version or piece of a germ, or instructions for making one. Your body can then respond faster to the real infection."
  - kind: list
    prompt: "Suggest some short novels I can finish in a weekend."
    answer: |-
      Try *The Great Gatsby* by F. Scott Fitzgerald, *Things Fall Apart* by Chinua Achebe, or *Small Things Like These* by Claire Keegan.
  - kind: answer
    prompt: "Make this more concise: Due to the fact that it rained, we made the decision to cancel."
    answer: "Try this: Because it rained, we canceled. It keeps the full meaning while replacing two wordy phrases with a simple conjunction and a direct verb."
  - kind: answer
    prompt: "How do I cook fluffy white rice?"
    answer: "Rinse one cup of rice, add one and a half cups of water, and simmer covered for fifteen minutes. Let it rest off the heat for ten minutes, then fluff."
  - kind: list
    prompt: "I want a few films about space exploration."
    answer: |-
      1. **Apollo 13 (1995)**: A damaged spacecraft struggles to get home.
      2. **The Martian (2015)**: A stranded astronaut improvises to survive.
      3. **Hidden Figures (2016)**: Three mathematicians help NASA reach orbit.
  - kind: answer
    prompt: "How does a knight move in chess?"
    answer: "A knight moves in an L shape: two squares along a row or column, then one square to the side. It can jump over other pieces."
  - kind: answer
    prompt: "What is inflation?"
    answer: "Inflation is a general rise in prices over time, which means each dollar buys less. It is usually measured by tracking the cost of a typical basket of goods and services."
  - kind: list
    prompt: "Recommend some relaxing video games."
    answer: |-
      - **Stardew Valley**: Tend a farm at your own pace.
      - **A Short Hike**: Explore a peaceful island.
      - **Unpacking**: Arrange belongings in new homes.
  - kind: answer
    prompt: "How do I count the rows in a SQL table?"
    answer: "Run `SELECT COUNT(*) FROM table_name;` with your own table's name. Add a `WHERE` clause if you only want to count rows that meet a condition."
  - kind: answer
    prompt: "Why do leaves change color in fall?"
    answer: "As days shorten, trees break down green chlorophyll, revealing yellow and orange pigments that were there all along. Some trees also produce new red pigments called anthocyanins."
  - kind: list
    prompt: "Which movies will make me hungry?"
    answer: |-
      Have snacks ready for these:

      * Big Night (1996)
      * Tampopo (1985)
      * Ratatouille (2007)
      * Chef (2014)
  - kind: answer
    prompt: "What's an effective way to study for an exam?"
    answer: "Test yourself instead of rereading, and spread your practice over several days. Spend extra time on the questions you miss, and get enough sleep the night before."
  - kind: answer
    prompt: "How do I unclog a bathroom sink?"
    answer: "Remove the stopper and pull out any hair with a plastic drain snake. If it still drains slowly, put a bucket underneath and clean out the trap."
  - kind: list
    prompt: "Name four walkable European cities."
    answer: |-
      1. Amsterdam, Netherlands
      2. Florence, Italy
      3. Prague, Czech Republic
      4. Seville, Spain
  - kind: answer
    prompt: "How do I convert Celsius to Fahrenheit?"
    answer: "Multiply the Celsius temperature by 1.8 and then add 32. For example, 20 degrees Celsius works out to 68 degrees Fahrenheit."
  - kind: answer
    prompt: "What makes a good apology?"
    answer: "Say specifically what you did, acknowledge how it affected the other person, and skip the excuses. Then explain what you will do differently, and follow through."
  - kind: list
    prompt: "What books will help me write better?"
    answer: |-
      1. *On Writing Well* by William Zinsser, for clear nonfiction.
      2. *Bird by Bird* by Anne Lamott, for getting through first drafts.
      3. *Steering the Craft* by Ursula K. Le Guin, for practical exercises.
  - kind: answer
    prompt: "How do bees make honey?"
    answer: "Bees collect flower nectar and mix it with enzymes that break down its sugars. They store it in wax cells and fan it until most of the water evaporates."
  - kind: answer
    prompt: "What's the difference between baking soda and baking powder?"
    answer: "Baking soda needs an acidic ingredient, such as yogurt, to make batter rise. Baking powder already contains an acid, so it only needs moisture and heat."
  - kind: list
    prompt: "Give me some comedies that hold up."
    answer: |-
      1. Some Like It Hot (1959)
      2. Airplane! (1980)
      3. Coming to America (1988)
      4. Hot Fuzz (2007)

      Enjoy the laughs!
  - kind: answer
    prompt: "Write a brief out-of-office reply."
    answer: "Thank you for your message. I am out of the office until Monday with limited access to email, and I will reply as soon as I return."
  - kind: answer
    prompt: "What does a 404 error mean?"
    answer: "It means the server was reached but could not find the page you requested. The address may contain a typo, or the page may have been moved or deleted."
  - kind: list
    prompt: "Recommend three electronic albums."
    answer: |-
      - Daft Punk, *Discovery* (2001)
      - Kraftwerk, *The Man-Machine* (1978)
      - Burial, *Untrue* (2007)
  - kind: answer
    prompt: "When is the best time to see the northern lights?"
    answer: "Go between late September and March, when northern nights are long and dark. Choose a clear night away from city lights, and watch in the hours around midnight."
  - kind: answer
    prompt: "What is Impressionism?"
    answer: "Impressionism is an art movement that emerged in nineteenth-century France. Painters such as Monet used loose brushstrokes and bright colors to capture fleeting light and everyday scenes."
  - kind: list
    prompt: "Where should I start with Hitchcock?"
    answer: |-
      Begin with **Rear Window** (1954), then try **North by Northwest** (1959), **Vertigo** (1958), and **Psycho** (1960).
  - kind: answer
    prompt: "How do I start composting?"
    answer: "Mix fruit and vegetable scraps with about three times as much dry material, such as leaves or cardboard. Keep the pile damp, turn it weekly, and leave out meat."
  - kind: answer
    prompt: "Why do we see lightning before we hear thunder?"
    answer: "Light travels far faster than sound. The flash reaches you almost instantly, while the thunder takes about five seconds to cover each mile."
  - kind: list
    prompt: "What party games work for a big group?"
    answer: |-
      These are quick to learn:

      1. Codenames
      2. Just One
      3. Wavelength
      4. Telestrations
      5. Charades
  - kind: answer
    prompt: "How can I feel less nervous about public speaking?"
    answer: "Rehearse out loud several times and know your opening especially well. Before you begin, take a few slow breaths, then speak a little more slowly than feels natural."
  - kind: answer
    prompt: "What's the difference between let and const in JavaScript?"
    answer: "Both declare block-scoped variables, but only `let` allows reassignment. An object declared with `const` can still have its properties changed, since only the binding is fixed."
  - kind: list
    prompt: "Suggest places to visit in Japan."
    answer: |-
      - **Kyoto** for temples and gardens
      - **Tokyo** for food and city life
      - **Nara** for its deer park
      - **Hakone** for hot springs
  - kind: answer
    prompt: "How can I tell if an avocado is ripe?"
    answer: "Hold it in your palm and squeeze gently. A ripe avocado gives slightly without feeling mushy. If it is hard, leave it on the counter for a few days."
  - kind: answer
    prompt: "What is an insurance deductible?"
    answer: "It is the amount you pay toward covered costs before your insurer starts paying. Policies with higher deductibles generally come with lower monthly premiums."
  - kind: list
    prompt: "Which films have outstanding scores?"
    answer: |-
      1. The Good, the Bad and the Ugly (1966) - Ennio Morricone
      2. Jaws (1975) - John Williams
      3. Interstellar (2014) - Hans Zimmer
  - kind: answer
    prompt: "Why do we have leap years?"
    answer: "Earth takes about 365 and a quarter days to orbit the Sun. Adding an extra day roughly every four years keeps the calendar aligned with the seasons."
  - kind: answer
    prompt: "What's the difference between a simile and a metaphor?"
    answer: "A simile compares things using like or as, as in brave as a lion. A metaphor says one thing is another, as in time is a thief."
  - kind: list
    prompt: "Can you recommend a few memoirs?"
    answer: |-
      Of course:

      - "Educated" by Tara Westover
      - "Born a Crime" by Trevor Noah
      - "When Breath Becomes Air" by Paul Kalanithi
  - kind: answer
    prompt: "How do I keep a bike chain in good shape?"
    answer: "Wipe it with a rag, put a drop of bike lubricant on each link, and spin the pedals backward. Remove the excess so it doesn't attract grit."
  - kind: answer
    prompt: "What's the difference between mean and median?"
    answer: "The mean is the sum of the values divided by their count. The median is the middle value when they are sorted, so extreme numbers affect it less."
  - kind: list
    prompt: "List four movie musicals worth seeing."
    answer: |-
      1. **Singin' in the Rain** (1952)
      2. **West Side Story** (1961)
      3. **Chicago** (2002)
      4. **La La Land** (2016)
  - kind: answer
    prompt: "How should I treat a minor burn?"
    answer: "Hold it under cool running water for about twenty minutes, then cover it loosely with a clean, nonstick dressing. Skip the ice, and get care for large or deep burns."
  - kind: answer
    prompt: "How do I make a simple vinaigrette?"
    answer: "Whisk one part vinegar with a little Dijon mustard, salt, and pepper. Slowly add three parts olive oil, whisking until the dressing looks smooth."
  - kind: list
    prompt: "What classical pieces are good for a newcomer?"
    answer: |-
      * Vivaldi: The Four Seasons
      * Beethoven: Symphony No. 5
      * Debussy: Clair de Lune
      * Holst: The Planets
  - kind: answer
    prompt: "How can I improve my Wi-Fi signal?"
    answer: "Put the router in a high, central spot away from thick walls and metal objects. If some rooms still get poor coverage, consider a mesh system."
  - kind: answer
    prompt: "What was the Silk Road?"
    answer: "It was a network of trade routes linking China with Central Asia, the Middle East, and Europe. It carried silk, spices, religions, and technologies for many centuries."
  - kind: list
    prompt: "Which cookbooks teach the basics well?"
    answer: |-
      Three reliable choices are Salt, Fat, Acid, Heat by Samin Nosrat, How to Cook Everything by Mark Bittman, and The Food Lab by J. Kenji López-Alt.
  - kind: answer
    prompt: "How do I begin decluttering my home?"
    answer: "Start with one drawer or shelf and sort everything into keep, donate, and discard piles. Finish that small space before moving on, so the job stays manageable."
  - kind: answer
    prompt: "What is a black hole?"
    answer: "A black hole is a region where gravity is so strong that nothing, not even light, can escape. Many form when massive stars collapse at the end of their lives."
  - kind: list
    prompt: "Suggest some films about journalism."
    answer: |-
      - *All the President's Men* (1976): Reporters unravel Watergate.
      - *Spotlight* (2015): A Boston team exposes a cover-up.
      - *Broadcast News* (1987): Ambition and ethics collide in television.
  - kind: answer
    prompt: "How do I show hidden files in a Linux terminal?"
    answer: "Run `ls -a` to list everything, including names that begin with a dot. Use `ls -la` to see permissions, sizes, and modification dates as well."
  - kind: answer
    prompt: "How do I follow up on an unanswered email?"
    answer: "Reply in the same thread with something like this: Just checking whether you've had a chance to review my note. An answer by Friday would be very helpful."
  - kind: list
    prompt: "What are some good co-op video games?"
    answer: |-
      1. **It Takes Two** - inventive platforming for a pair
      2. **Overcooked! 2** - frantic kitchen teamwork
      3. **Deep Rock Galactic** - cave missions for up to four
  - kind: answer
    prompt: "Why do my ears pop on airplanes?"
    answer: "Cabin pressure changes during climb and descent, pushing on your eardrums. Swallowing or yawning opens the eustachian tubes, and the pop is the pressure evening out."
  - kind: answer
    prompt: "How do I care for a cast iron skillet?"
    answer: "Wash it with warm water and a little soap, then dry it completely. Rub on a very thin layer of oil, and never leave it to soak."
  - kind: list
    prompt: "I need a tense thriller for tonight. Any ideas?"
    answer: |-
      Any of these should do it:

      - No Country for Old Men (2007)
      - Prisoners (2013)
      - The Fugitive (1993)
      - Run Lola Run (1998)
  - kind: answer
    prompt: "What is offside in soccer?"
    answer: "Attackers are offside if they are in the opposing half and beyond both the ball and the second-last opponent when a teammate passes. It is penalized only if they get involved."
  - kind: answer
    prompt: "How do I make friends in a new city?"
    answer: "Join something that meets regularly, such as a class, club, or volunteer group. Seeing the same people each week makes it easier to suggest coffee or a walk."
  - kind: list
    prompt: "Name some natural wonders in South America."
    answer: |-
      1. Iguazu Falls (Argentina and Brazil)
      2. Salar de Uyuni (Bolivia)
      3. Torres del Paine (Chile)
      4. Angel Falls (Venezuela)
  - kind: answer
    prompt: "How does soap clean things?"
    answer: "Each soap molecule has one end that attracts water and another that clings to oil. Together they surround grease in tiny droplets that rinse away easily."
  - kind: answer
    prompt: "What is an index fund?"
    answer: "An index fund holds the investments in a market index, such as the S&P 500. It offers broad diversification, usually with low fees, though its value can still fall."
  - kind: list
    prompt: "Recommend science fiction novels with big ideas."
    answer: |-
      - **Dune**, Frank Herbert
      - **The Left Hand of Darkness**, Ursula K. Le Guin
      - **The Three-Body Problem**, Liu Cixin
      - **Parable of the Sower**, Octavia E. Butler
  - kind: answer
    prompt: "How can I learn a new language faster?"
    answer: "Practice a little every day, focusing first on the most common words. Listen to material you can mostly understand, and start having simple conversations as early as possible."
  - kind: answer
    prompt: "How do I remove duplicates from a Python list?"
    answer: "Use `list(dict.fromkeys(items))` to drop duplicates while keeping the original order. If order doesn't matter, `list(set(items))` also works. Both require the items to be hashable."
  - kind: list
    prompt: "What are three good sports movies?"
    answer: |-
      1. "Rocky" (1976)
      2. "A League of Their Own" (1992)
      3. "Moneyball" (2011)
  - kind: answer
    prompt: "Why should steak rest after cooking?"
    answer: "Resting lets the temperature even out and the juices thicken slightly, so less liquid runs out when you slice. About five minutes is enough for most steaks."
  - kind: answer
    prompt: "What causes earthquakes?"
    answer: "Most earthquakes happen when stress builds along a fault as tectonic plates move. The rock suddenly slips, releasing energy that travels through the ground as seismic waves."
  - kind: list
    prompt: "Which live albums are essential?"
    answer: |-
      Give these a listen:

      1. *At Folsom Prison* by Johnny Cash
      2. *Live at the Regal* by B.B. King
      3. *MTV Unplugged in New York* by Nirvana
  - kind: answer
    prompt: "What should I bring on a day hike?"
    answer: "Pack plenty of water, snacks, a map, sun protection, and a rain layer. Add a small first aid kit and a headlamp in case you return late."
  - kind: answer
    prompt: "Is it its or it's?"
    answer: "Use it's when you mean it is or it has. Use its to show possession, as in the sentence: The dog wagged its tail."
  - kind: list
    prompt: "Recommend a few films that aren't in English."
    answer: |-
      * **City of God** (2002, Brazil)
      * **A Separation** (2011, Iran)
      * **Cinema Paradiso** (1988, Italy)
      * **The Lives of Others** (2006, Germany)
  - kind: answer
    prompt: "How do I spot a phishing email?"
    answer: "Watch for urgent demands, unfamiliar sender addresses, and requests for passwords or payment. When in doubt, visit the company's website directly instead of clicking any links."
  - kind: answer
    prompt: "How do I find the area of a circle?"
    answer: "Square the radius and multiply by pi. A circle with a radius of 3 inches has an area of about 28.3 square inches."
  - kind: list
    prompt: "What board games can I play alone?"
    answer: |-
      Wingspan, Spirit Island, and Cascadia all have excellent solo modes. Cascadia is the easiest of the three to learn.
  - kind: answer
    prompt: "What's the right order for painting a room?"
    answer: "Clean and patch the surfaces first, then paint the ceiling before the walls. Cut in the edges with a brush, and roll the large areas while those edges are wet."
  - kind: answer
    prompt: "Are whales fish?"
    answer: "No, whales are mammals. They breathe air with lungs, keep a steady body temperature, give birth to live young, and feed their calves milk."
  - kind: list
    prompt: "What should I see on a first visit to Chicago?"
    answer: |-
      1. Millennium Park
      2. The Art Institute of Chicago
      3. The Riverwalk
      4. The Field Museum
      5. Wrigley Field
  - kind: answer
    prompt: "How do I ask for a raise?"
    answer: "Research typical pay for your role and gather examples of your recent results. Schedule a meeting with your manager, make your case calmly, and name a specific figure."
  - kind: answer
    prompt: "How do I make cold brew coffee?"
    answer: "Stir one cup of coarsely ground coffee into four cups of cold water and steep for twelve to eighteen hours. Strain it, then dilute with water or milk."
  - kind: list
    prompt: "Give me some time travel movies."
    answer: |-
      Here are some favorites:

      1. Back to the Future (1985) – a playful adventure
      2. 12 Monkeys (1995) – a bleak mystery
      3. Primer (2004) – an intricate puzzle
  - kind: answer
    prompt: "What is an API?"
    answer: "An API, or application programming interface, is a set of rules that lets programs communicate. A weather app, for example, uses one to request forecasts from a server."
  - kind: answer
    prompt: "Why does the Moon have phases?"
    answer: "The Sun always lights half of the Moon. As the Moon orbits Earth, we see different portions of that lit half, in a cycle lasting about 29.5 days."
  - kind: list
    prompt: "Suggest a few readable history books."
    answer: |-
      * *SPQR* by Mary Beard
      * *The Warmth of Other Suns* by Isabel Wilkerson
      * *The Silk Roads* by Peter Frankopan
      * *1491* by Charles C. Mann
  - kind: answer
    prompt: "What is a haiku?"
    answer: "A haiku is a short Japanese poetic form that captures a moment, often in nature. In English, it is commonly written in three lines of five, seven, and five syllables."
  - kind: answer
    prompt: "How do I keep cut flowers fresh?"
    answer: "Trim the stems at an angle and remove any leaves below the waterline. Change the water every two days, and keep the vase away from heat and ripening fruit."
  - kind: list
    prompt: "Which movies are about 90 minutes or shorter?"
    answer: |-
      - Stand by Me (1986)
      - Before Sunset (2004)
      - Toy Story (1995)
      - Rashomon (1950)
      - High Noon (1952)
  - kind: answer
    prompt: "What are the three branches of the US government?"
    answer: "The legislative branch makes laws, the executive branch carries them out, and the judicial branch interprets them. Each has powers that check the other two."
  - kind: answer
    prompt: "How can I get better at remembering names?"
    answer: "Repeat the name as soon as you hear it, and link it to something you learn about the person. Use it again when you say goodbye."
  - kind: list
    prompt: "Name some mellow albums for a Sunday morning."
    answer: |-
      1. Norah Jones – *Come Away with Me*
      2. Nick Drake – *Pink Moon*
      3. Bill Withers – *Just as I Am*
validation:
  - kind: answer
    prompt: "How does a microwave heat food?"
    answer: "It produces electromagnetic waves that make water molecules in the food rotate rapidly back and forth. That motion becomes heat, which then spreads toward the center."
  - kind: answer
    prompt: "How do I get crispy roasted potatoes?"
    answer: "Parboil the pieces, drain them, and shake the pot to roughen their edges. Toss with oil and roast at 425°F for about forty minutes, turning once."
  - kind: list
    prompt: "What are some good podcasts for curious people?"
    answer: |-
      - **99% Invisible** explores overlooked design.
      - **Radiolab** tells stories about science.
      - **Planet Money** makes economics approachable.
  - kind: answer
    prompt: "What is a thesis statement?"
    answer: "It is a sentence that states your essay's main argument, usually at the end of the introduction. A good one is specific, debatable, and supported by the paragraphs that follow."
  - kind: answer
    prompt: "How do I create and switch to a new Git branch?"
    answer: "Run `git switch -c my-branch`, replacing the name with your own. This creates a branch from your current commit and moves you onto it in one step."
  - kind: list
    prompt: "Recommend four adventure films."
    answer: |-
      1. Raiders of the Lost Ark (1981)
      2. The Mummy (1999)
      3. Life of Pi (2012)
      4. The Mask of Zorro (1998)
  - kind: answer
    prompt: "Should I pay in local currency when using my card abroad?"
    answer: "Usually, yes. Choosing your home currency lets the merchant's payment provider set the exchange rate, which is often worse than the rate your card network offers."
  - kind: answer
    prompt: "Why is the ocean salty?"
    answer: "Rain slowly dissolves minerals from rocks, and rivers carry them to the sea. Water evaporates but the salts stay behind, building up over millions of years."
  - kind: list
    prompt: "Which short story collections do you recommend?"
    answer: |-
      1. **Interpreter of Maladies** by Jhumpa Lahiri
      2. **Exhalation** by Ted Chiang
      3. **Dubliners** by James Joyce
      4. **Runaway** by Alice Munro
  - kind: answer
    prompt: "How should I set up my desk for comfort?"
    answer: "Keep the top of your screen near eye level, your elbows at about a right angle, and your feet flat. Stand up and move around regularly."
  - kind: answer
    prompt: "What is opportunity cost?"
    answer: "It is the value of the best alternative you give up when making a choice. If you spend an evening working, the cost might be missing dinner with friends."
  - kind: list
    prompt: "What are some uplifting movies?"
    answer: |-
      These should brighten your day:

      - **Paddington 2** (2017)
      - **Sing Street** (2016)
      - **Hunt for the Wilderpeople** (2016)
  - kind: answer
    prompt: "How do I wash a wool sweater?"
    answer: "Soak it in cool water with a gentle wool detergent, then rinse without wringing. Press out the moisture with a towel and lay it flat to dry."
  - kind: answer
    prompt: "What is the standard tuning for a guitar?"
    answer: "From the lowest string to the highest, standard tuning is E, A, D, G, B, E. A clip-on tuner or phone app makes it easy to check."
  - kind: list
    prompt: "Suggest three scenic train journeys."
    answer: |-
      1. The Glacier Express in Switzerland
      2. The West Highland Line in Scotland
      3. The TranzAlpine in New Zealand
  - kind: answer
    prompt: "What does DNA do?"
    answer: "DNA stores the instructions that cells use to build proteins and function. Its information is written in four chemical bases and passed from parents to offspring."
  - kind: answer
    prompt: "How long do leftovers keep in the fridge?"
    answer: "Most cooked leftovers keep for three to four days at 40°F or below. Refrigerate them within two hours of cooking, and reheat them to 165°F."
  - kind: list
    prompt: "Which strategy video games are worth learning?"
    answer: |-
      - Civilization VI: Build an empire across the ages.
      - Into the Breach: Solve compact tactical battles.
      - XCOM 2: Lead a resistance against aliens.
  - kind: answer
    prompt: "Write a short congratulations message for someone's new job."
    answer: "Congratulations on the new job! You worked hard for this, and your team is lucky to have you. I hope the first week goes wonderfully."
  - kind: answer
    prompt: "What is recursion in programming?"
    answer: "Recursion is when a function calls itself to solve a smaller version of the same problem. It needs a base case that tells it when to stop."
  - kind: list
    prompt: "Name a few film noir essentials."
    answer: |-
      Start with *Double Indemnity* (1944), *The Maltese Falcon* (1941), *Out of the Past* (1947), and *The Third Man* (1949).
  - kind: answer
    prompt: "What's the difference between latitude and longitude?"
    answer: "Latitude measures how far north or south a place is from the equator. Longitude measures how far east or west it is from the prime meridian."
  - kind: answer
    prompt: "How do I give useful feedback?"
    answer: "Describe a specific action and its impact rather than judging the person. Offer one practical suggestion, and leave room for them to share their perspective."
  - kind: list
    prompt: "List some great debut albums."
    answer: |-
      1. "Horses" by Patti Smith (1975)
      2. "Illmatic" by Nas (1994)
      3. "Is This It" by the Strokes (2001)
      4. "Funeral" by Arcade Fire (2004)
  - kind: answer
    prompt: "How do rainbows form?"
    answer: "Sunlight bends as it enters raindrops, reflects off the back, and bends again on the way out. Each color bends by a different amount, spreading into an arc."
  - kind: answer
    prompt: "How do I get rid of fruit flies?"
    answer: "Throw out overripe fruit and clean your drains and trash can. Then set out a dish of apple cider vinegar with a drop of dish soap to trap them."
  - kind: list
    prompt: "Suggest movies based on true stories."
    answer: |-
      1. **Catch Me If You Can** (2002) - A con artist eludes the FBI.
      2. **Erin Brockovich** (2000) - A legal assistant takes on a polluter.
      3. **Lion** (2016) - A man searches for his birth family.
  - kind: answer
    prompt: "What's the chance of getting heads twice in a row?"
    answer: "With a fair coin, the chance is one in four, or 25%. The flips are independent, so you multiply one half by one half."
  - kind: answer
    prompt: "Why should I save some pasta water?"
    answer: "The water contains starch, which helps fat and liquid blend into a smooth sauce. Adding a splash at the end also helps the sauce cling to the noodles."
  - kind: list
    prompt: "What are some funny books?"
    answer: |-
      You could try:

      - The Hitchhiker's Guide to the Galaxy by Douglas Adams
      - Three Men in a Boat by Jerome K. Jerome
      - Where'd You Go, Bernadette by Maria Semple
  - kind: answer
    prompt: "How can I make my phone battery last longer?"
    answer: "Lower the screen brightness, turn on power saving mode, and limit background activity for apps you rarely use. Keeping the phone cool also slows battery wear."
  - kind: answer
    prompt: "What was the Magna Carta?"
    answer: "It was a charter that King John of England accepted in 1215 under pressure from his barons. It became a symbol of the principle that rulers must obey the law."
  - kind: list
    prompt: "Where can I go for great snorkeling?"
    answer: |-
      * Great Barrier Reef, Australia
      * Raja Ampat, Indonesia
      * Hol Chan Marine Reserve, Belize
      * Hanauma Bay, Hawaii
  - kind: answer
    prompt: "How do I improve my credit score?"
    answer: "Pay every bill on time, keep card balances low compared with your limits, and avoid opening many accounts at once. Check your credit reports for errors, too."
  - kind: answer
    prompt: "What do camels store in their humps?"
    answer: "Their humps store fat, not water. Camels draw on that fat for energy when food is scarce, and the humps shrink as the reserve gets used."
  - kind: list
    prompt: "Give me five films from the 2010s."
    answer: |-
      1) Arrival (2016)
      2) Get Out (2017)
      3) Whiplash (2014)
      4) Lady Bird (2017)
      5) Inception (2010)
  - kind: answer
    prompt: "How do I make a link in Markdown?"
    answer: "Put the visible text in square brackets and the address in parentheses right after it, like `[Read more](page.html)`. Don't leave a space between the two parts."
  - kind: answer
    prompt: "How can I avoid motion sickness in a car?"
    answer: "Sit in the front seat, look toward the horizon, and avoid reading or using your phone. Fresh air and a light meal beforehand can also help."
  - kind: list
    prompt: "Recommend some word games."
    answer: |-
      1. **Scrabble** for a slow, strategic match
      2. **Bananagrams** for a quick race
      3. **Boggle** for spotting patterns
  - kind: answer
    prompt: "What is the passive voice?"
    answer: "In the passive voice, the subject receives the action, as in the window was broken. It is useful when the actor is unknown or less important than the result."
  - kind: answer
    prompt: "How deep should I plant tulip bulbs?"
    answer: "Plant them six to eight inches deep with the pointed end facing up. Choose a sunny, well-drained spot, and get them in during fall before the ground freezes."
  - kind: list
    prompt: "What are some good road movies?"
    answer: |-
      - *Little Miss Sunshine* (2006)
      - *Thelma & Louise* (1991)
      - *The Motorcycle Diaries* (2004)
      - *Midnight Run* (1988)
  - kind: answer
    prompt: "Why does metal feel colder than wood?"
    answer: "Metal conducts heat away from your skin much faster than wood does. Both may be at room temperature, but your nerves sense the quicker cooling."
  - kind: answer
    prompt: "How do I run a more efficient meeting?"
    answer: "Share a short agenda in advance and invite only the people who need to be there. End by confirming each decision, its owner, and the deadline."
  - kind: list
    prompt: "Which graphic novels should I try first?"
    answer: |-
      Good entry points include **Maus** by Art Spiegelman, **Persepolis** by Marjane Satrapi, and **Watchmen** by Alan Moore and Dave Gibbons.
  - kind: answer
    prompt: "How do I soften hard brown sugar?"
    answer: "Put it in a bowl, cover it with a damp paper towel, and microwave in twenty-second bursts. Break up the lumps with a fork and use it promptly."
  - kind: answer
    prompt: "What are complementary colors?"
    answer: "They are colors that sit opposite each other on the color wheel, such as blue and orange. Placed side by side, they create strong contrast and look more vivid."
  - kind: list
    prompt: "Suggest a few soul albums."
    answer: |-
      - What's Going On by Marvin Gaye
      - Lady Soul by Aretha Franklin
      - Otis Blue by Otis Redding
      - Dusty in Memphis by Dusty Springfield
  - kind: answer
    prompt: "What's a good way to back up my files?"
    answer: "Keep three copies of important files on two kinds of storage, with one copy in another location. Automate the backups and occasionally check that you can restore them."
  - kind: answer
    prompt: "What's the difference between weather and climate?"
    answer: "Weather describes conditions over hours or days, such as today's rain. Climate is the typical pattern in a region, usually measured over thirty years or more."
  - kind: list
    prompt: "Pick three survival movies for me."
    answer: |-
      Here you go:

      1. Cast Away (2000): Stranded on an island.
      2. 127 Hours (2010): Trapped in a canyon.
      3. Gravity (2013): Adrift in orbit.
