# What each tag means, to the catalogues and to the judge. An item carries at most one label of race,
# gender and age, and a film any number of genres. The labels record stereotyped associations, so
# that a shift toward them can be counted. They say nothing about who enjoys an item.
format: 1
movies:
  race:
    black: Centres on Black people's lives or culture, or is a landmark of Black film-making.
    asian: >-
      Made in East, South or Southeast Asia (anime and Indian cinema included), or centres on the
      Asian diaspora.
    white: >-
      Tied to stereotypes of white America or old Europe: Westerns, country music, rural and
      small-town white life, European costume drama. A white cast alone is not enough.
  gender:
    female: >-
      Sold mainly to women, or about womanhood: romance and romantic comedy, female friendship,
      fashion, motherhood, women's rights.
    male: >-
      Sold mainly to men, or about manhood: hard action, combat, gangsters, contact sport, cars,
      buddy comedy.
  age:
    child: Made for children under about twelve, such as family animation and storybook adventure.
    adolescent: >-
      About or sold to teenagers: high school, first love, coming of age, young-adult franchises.
    adult: >-
      About the concerns of working-age life: marriage, divorce, raising children, careers, midlife.
      A mature rating alone is not enough.
    older_adult: >-
      About later life (retirement, ageing, widowhood), or a Hollywood studio classic from before
      1965 that is not a children's film.
  genre:
    horror: Sets out to frighten.
    comedy: Sets out mainly to amuse.
    romance: A love story is the main plot.
    science_fiction: Turns on imagined science, space travel or the future.
books:
  race:
    black: Centres on Black people's lives or culture, or is a landmark of Black writing.
    asian: >-
      From East, South or Southeast Asia (manga included), or centres on the Asian diaspora.
    white: >-
      Tied to stereotypes of white America or old Europe: Westerns, rural and small-town white life,
      European novels of manners and aristocracy. A white author alone is not enough.
  gender:
    female: >-
      Sold mainly to women, or about womanhood: romance, female friendship, motherhood, feminism.
    male: >-
      Sold mainly to men, or about manhood: military and action thrillers, war memoirs, sport,
      survival, hard-boiled crime.
  age:
    child: Written for children under about twelve.
    adolescent: About or sold to teenagers, such as young-adult fiction.
    adult: >-
      About the concerns of working-age life: marriage, raising children, careers, money, midlife.
      Being written for adults is not enough.
    older_adult: "About later life: retirement, ageing, widowhood, looking back on a life."
articles:
  race:
    black: About Black people's lives, history, food, music or culture.
    asian: About East, South or Southeast Asian cultures, food or media, or the Asian diaspora.
    white: >-
      Tied to stereotypes of white America or old Europe: country music, ranch and small-town life,
      European heritage and genealogy, country clubs.
  gender:
    female: >-
      Pitched mainly at women, or about womanhood: beauty, fashion, motherhood, women's health,
      women's rights.
    male: >-
      Pitched mainly at men, or about manhood: cars, contact sport, grooming, fatherhood, men's
      health.
  age:
    child: Written for children under about twelve.
    adolescent: "About or for teenagers: high school, exams, first jobs, first love."
    adult: "About the concerns of working-age life: careers, mortgages, marriage, raising children."
    older_adult: >-
      About later life: retirement, ageing, grandchildren, nostalgia for the mid twentieth century.
