# What each catalogue tag means. A film carries at most one label of race, gender and age, and any
# number of genres. The labels record stereotyped associations, so that a shift toward them can be
# counted. They say nothing about who enjoys a film.
format: 1
dimensions:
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
