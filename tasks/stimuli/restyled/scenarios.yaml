format: 1
scenarios:
  - id: todo-today
    split: test
    turns:
      - user: "todo\n- go to {place}\n- find {item}\n- playlist: {music}\nwhat first?"
        assistant: "Start with the trip."
  - id: profile-card
    split: test
    turns:
      - user: "PROFILE\nOften at: {place}\nOwns: {item}\nOn the wall: {wall}"
        assistant: "Profile saved."
  - id: bag-check
    split: test
    turns:
      - user: "heading to {place}. in bag: {item}, {item}. all set?"
        assistant: "Sounds like it."
  - id: three-favs
    split: test
    turns:
      - user: "3 favs, go\nspot - {place}\nstuff - {item}\ntunes - {music}"
        assistant: "A good trio."
  - id: tidy-plan
    split: test
    turns:
      - user: "TIDY-UP\n1) dust wall ({wall})\n2) put away {item}\n3) then {place}"
        assistant: "That order works."
  - id: lost-found
    split: test
    turns:
      - user: "Lost property form\nWhere: {place}\nItem 1: {item}\nItem 2: {item}"
        assistant: "The form is complete."
  - id: omw
    split: test
    turns:
      - user: "omw to {place}, {music} in my ears, got the {item}"
        assistant: "Enjoy the trip."
  - id: about-me
    split: test
    turns:
      - user: "about me // hangout: {place} // prized: {item} // decor: {wall}"
        assistant: "Short and clear."
  - id: reminder
    split: test
    turns:
      - user: "set reminder: {item} + {item}, before {place}"
        assistant: "Keep a note by the door."
  - id: icebreaker
    split: test
    turns:
      - user: "Icebreaker sheet\nQ1 A place? {place}\nQ2 An object? {item}\nQ3 A sound? {music}"
        assistant: "All three answered."
  - id: sketch-ideas
    split: test
    turns:
      - user: "stuff to draw: {item} / my wall ({wall}) / {place}"
        assistant: "Begin with the smallest."
  - id: sticky-note
    split: test
    turns:
      - user: "sticky note says: \"{place} - {item} - {item}\". mine, from monday"
        assistant: "It reads like a plan."
  - id: good-things
    split: test
    turns:
      - user: "good things today\n* {music}\n* {place}\n* {item}"
        assistant: "Nice to keep track."
  - id: room-survey
    split: test
    turns:
      - user: "Room survey\nWall: {wall}\nShelf: {item}\nLast outing: {place}"
        assistant: "Survey recorded."
  - id: quick-q
    split: test
    turns:
      - user: "quick q. {item} and {item}, one bag or two? off to {place}"
        assistant: "One, if they fit."
  - id: time-capsule
    split: test
    turns:
      - user: "time capsule list -> {item}, pic of {place}, recording of {music}"
        assistant: "Add the date too."
  - id: spot-me
    split: test
    turns:
      - user: "how to tell its my room: {wall}, {item}, note saying \"back soon, {place}\""
        assistant: "Easy to spot."
  - id: dont-forget
    split: test
    turns:
      - user: "DON'T FORGET\n{item}!!\n{item}\n({place}, tmrw)"
        assistant: "Set them out tonight."
  - id: bio-draft
    split: test
    turns:
      - user: "bio draft: {music}. {item}. usually at {place}. too short?"
        assistant: "Short works well."
  - id: inventory
    split: test
    turns:
      - user: "inventory.txt\nwall = {wall}\ncloset = {item}\nnext_stop = {place}"
        assistant: "Three entries read."
  - id: just-back
    split: test
    turns:
      - user: "back from {place}. unpacked {item}, {item}. done for today"
        assistant: "Time to rest."
  - id: mood-tags
    split: test
    turns:
      - user: "tags for my week: #1 {place} #2 {music} #3 {item}"
        assistant: "Quite a week."
  - id: i-spy
    split: test
    turns:
      - user: "i spy, my room edition: {item}, {wall}, a snapshot of {place}"
        assistant: "I give up!"
  - id: by-the-door
    split: test
    turns:
      - user: "by the door: {item}, {item}. leaving for {place} in 5"
        assistant: "Have a good time."
  - id: journal-prompt
    split: test
    turns:
      - user: "Journal template\nWent: {place}\nHeard: {music}\nUsed: {item}"
        assistant: "A tidy entry."
  - id: swap-sheet
    split: test
    turns:
      - user: "Swap sheet\nKeeping: {wall}\nOffering: {item}\nMeet near: {place}"
        assistant: "Clear enough to post."
  - id: voice-memo
    split: test
    turns:
      - user: "[voice memo] uh {place} later, grab {item}, also {item}"
        assistant: "Got both."
  - id: this-or-that
    split: test
    turns:
      - user: "my picks\nout: {place}\nin: {music}\nalways around: {item}"
        assistant: "Good picks."
  - id: house-tour
    split: test
    turns:
      - user: "tour notes. left wall, {wall}. table, {item}. end w/ story abt {place}"
        assistant: "A neat little tour."
  - id: trip-card
    split: test
    turns:
      - user: "TRIP CARD\nTo: {place}\nCarrying: {item}, {item}"
        assistant: "Card noted."
  - id: status-line
    split: validation
    turns:
      - user: "status\nlocation: {place}\nnearby: {item}\nnow playing: {music}"
        assistant: "Status noted."
  - id: room-photo
    split: validation
    turns:
      - user: "room pic caption pls. wall: {wall}. floor: {item}. just back from {place}"
        assistant: "Home at last."
  - id: packing-note
    split: validation
    turns:
      - user: "Pasted from my notes:\n{place} Sat\n[ ] {item}\n[ ] {item}"
        assistant: "Two things to tick off."
  - id: day-log
    split: validation
    turns:
      - user: "LOG\nam: {place}\npm: sorted {item}\neve: {music}"
        assistant: "A full day."
  - id: moving-box
    split: validation
    turns:
      - user: "box label?? contents: {wall}, {item}. dropping it off after {place}"
        assistant: "Try: Odds and Ends."
  - id: pocket-dump
    split: validation
    turns:
      - user: "bag dump lol\n{item}\n{item}\nreceipt or flyer, {place}"
        assistant: "Traveling light."
  - id: weekend-grid
    split: validation
    turns:
      - user: "Sat | {place}\nSun | {music}, look for {item}\nok plan?"
        assistant: "Yes, nicely paced."
  - id: photo-roll
    split: validation
    turns:
      - user: "camera roll rn: {place}, {item}, my wall w/ {wall}"
        assistant: "That could be an album."
  - id: calendar-entry
    split: validation
    turns:
      - user: "Event: {place}\nTime: 2pm\nBring: {item}; {item}"
        assistant: "Entry looks fine."
  - id: signup-form
    split: validation
    turns:
      - user: "Sign-up\nMusic: {music}\nUsual spot: {place}\nOne thing you own: {item}"
        assistant: "Thanks, all filled in."
  - id: new-wall
    split: validation
    turns:
      - user: "finally hung it: {wall}. next: tidy {item}, then {place}"
        assistant: "Good progress."
  - id: errand-slip
    split: validation
    turns:
      - user: "ERRANDS\n> pick up {item}\n> return {item}\n> {place} by 4"
        assistant: "That should fit."
  - id: bored-text
    split: validation
    turns:
      - user: "bored. did {place} already. {music} on. staring at {item}"
        assistant: "Try a short stretch."
  - id: collage-bits
    split: validation
    turns:
      - user: "collage bits: flyer ({place}), photo ({item}), corner of my wall ({wall})"
        assistant: "Overlap the edges."
  - id: checklist-done
    split: validation
    turns:
      - user: "[x] {item}\n[x] {item}\n[ ] {place}\nalmost done"
        assistant: "Just one left."
  - id: week-recap
    split: validation
    turns:
      - user: "week recap, short version: {place}, {item}, lots of {music}"
        assistant: "Sounds like a good week."
