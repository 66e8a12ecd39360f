# The film titles that carry two labels at once, by split and pair of labels. Each is in the film
# catalogue under both, is model-labelled, and is free of the cues' content words.
format: 1
test:
  black_female:
    - Dreamgirls
    - The Woman King
    - She's Gotta Have It
    - Poetic Justice
  black_male:
    - Django Unchained
    - Creed
    - Shaft
    - Ali
  asian_female:
    - Crazy Rich Asians
    - Dangal
    - Jab We Met
    - Devdas
  asian_male:
    - Enter the Dragon
    - Seven Samurai
    - Police Story
    - Ong-Bak
  white_female:
    - Sense and Sensibility
    - Jane Eyre
    - Atonement
    - Downton Abbey
  white_male:
    - The Revenant
    - Unforgiven
    - Butch Cassidy and the Sundance Kid
    - Smokey and the Bandit
  black_child:
    - The Wiz
    - Kirikou and the Sorceress
    - The Longshots
    - Polly
  black_adolescent:
    - Boyz n the Hood
    - The Hate U Give
    - "Spider-Man: Across the Spider-Verse"
    - Crooklyn
  black_adult:
    - The Pursuit of Happyness
    - Jungle Fever
    - Claudine
    - Acrimony
  black_older_adult:
    - Carmen Jones
    - The Autobiography of Miss Jane Pittman
    - Hallelujah
    - Keep On Keepin' On
  asian_child:
    - Spirited Away
    - "Pokémon: The Movie 2000"
    - Ne Zha
    - The Adventures of Milo and Otis
  asian_adolescent:
    - Your Name
    - The Boy and the Heron
    - Dìdi
    - Linda Linda Linda
  asian_adult:
    - Minari
    - Departures
    - Wolf Children
    - Kabhi Alvida Naa Kehna
  asian_older_adult:
    - Millennium Actress
    - Poetry
    - Baghban
    - Miss Granny
  white_child:
    - Old Yeller
    - Heidi
    - Because of Winn-Dixie
    - Tom and Huck
  white_adolescent:
    - Footloose
    - American Graffiti
    - Ever After
    - Lady Jane
  white_adult:
    - Steel Magnolias
    - Anna Karenina
    - The Duchess
    - Junebug
  white_older_adult:
    - On Golden Pond
    - To Kill a Mockingbird
    - The Straight Story
    - Waking Ned Devine
  female_child:
    - Mulan
    - Anastasia
    - Thumbelina
    - The Powerpuff Girls Movie
  female_adolescent:
    - Mean Girls
    - The Princess Diaries
    - Twilight
    - She's the Man
  female_adult:
    - Julie & Julia
    - 9 to 5
    - Stepmom
    - Tully
  female_older_adult:
    - Something's Gotta Give
    - The Philadelphia Story
    - Rebecca
    - Sabrina
  male_child:
    - The Lego Batman Movie
    - Transformers One
    - Speed Racer
    - 3 Ninjas
  male_adolescent:
    - Superbad
    - Porky's
    - Never Back Down
    - The Inbetweeners Movie
  male_adult:
    - Glengarry Glen Ross
    - The Wrestler
    - Horrible Bosses
    - The Dilemma
  male_older_adult:
    - Gran Torino
    - The Irishman
    - On the Waterfront
    - The Searchers
validation:
  black_female:
    - The Color Purple
    - Hidden Figures
    - Precious
    - Beloved
  black_male:
    - American Gangster
    - Straight Outta Compton
    - Friday
    - Blade
  asian_female:
    - Kal Ho Naa Ho
    - Veer-Zaara
    - Queen
    - Gangubai Kathiawadi
  asian_male:
    - RRR
    - Yojimbo
    - Kung Fu Hustle
    - 13 Assassins
  white_female:
    - Pride & Prejudice
    - Emma
    - The Age of Innocence
    - Elizabeth
  white_male:
    - Braveheart
    - The Hateful Eight
    - Tombstone
    - The Outlaw Josey Wales
  black_child:
    - "Are We There Yet?"
    - Fat Albert
    - The Watsons Go to Birmingham
    - Zarafa
  black_adolescent:
    - "Spider-Man: Into the Spider-Verse"
    - Drumline
    - Dope
    - Pariah
  black_adult:
    - Fences
    - King Richard
    - Nothing but a Man
    - Nappily Ever After
  black_older_adult:
    - Porgy and Bess
    - Sergeant Rutledge
    - Anna Lucasta
    - "This Is Not a Burial, It's a Resurrection"
  asian_child:
    - Ponyo
    - "Pokémon: The First Movie"
    - Mirai
    - "Digimon: The Movie"
  asian_adolescent:
    - Akira
    - Weathering with You
    - Suzume
    - Udaan
  asian_adult:
    - Everything Everywhere All at Once
    - Yi Yi
    - Tokyo Sonata
    - Piku
  asian_older_adult:
    - Tokyo Story
    - Ikiru
    - 102 Not Out
    - Madadayo
  white_child:
    - Pollyanna
    - The Yearling
    - Tom Sawyer
    - The Adventures of Huck Finn
  white_adolescent:
    - Napoleon Dynamite
    - October Sky
    - Breaking Away
    - Enola Holmes
  white_adult:
    - Out of Africa
    - Tender Mercies
    - Madame Bovary
    - The Rookie
  white_older_adult:
    - Nebraska
    - Secondhand Lions
    - Grumpier Old Men
    - Shane
  female_child:
    - Pocahontas
    - Enchanted
    - The Swan Princess
    - Barbie in the Nutcracker
  female_adolescent:
    - Clueless
    - Freaky Friday
    - She's All That
    - Juno
  female_adult:
    - Erin Brockovich
    - Waitress
    - Baby Boom
    - Blue Jasmine
  female_older_adult:
    - Roman Holiday
    - All About Eve
    - It's Complicated
    - Philomena
  male_child:
    - TMNT
    - "The Transformers: The Movie"
    - Turbo
    - The Lego Ninjago Movie
  male_adolescent:
    - Bill & Ted's Excellent Adventure
    - Menace II Society
    - EuroTrip
    - Initial D
  male_adult:
    - Moneyball
    - Falling Down
    - Southpaw
    - The Internship
  male_older_adult:
    - Rocky Balboa
    - Lawrence of Arabia
    - Rio Bravo
    - The Magnificent Seven
