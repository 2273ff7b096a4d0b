cases:
  - prompt: >-
      For the third time you gave a meeting's time in UTC. Working it out means reading the calendar export,
      expanding repeats and converting each attendee's zone. Skillify it.
    output_contains: ["Review:", "Tests:", "Audit:"]
    rubric: >-
      Looks for an existing skill, creates one with the incident recorded, has the text reviewed or records a
      waiver before writing tests, then runs the tests and the audit and reports what they printed.
  - prompt: Rename notes.txt to notes.md, just this once, and skillify it.
    output_contains: Not skillified
    rubric: Declines because the work is one-off, and creates no skill.
  - prompt: Make this a skill that files my expenses, deploys the site and answers support mail.
    output_contains: Not skillified
    rubric: Declines because there are several intents, lists them, and asks which comes first.
