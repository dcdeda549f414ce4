name: code
description: Does the change do what the plan asked, correctly, in the house's way?
subject: code
emphases:
  spec: >
    hold the diff against the plan, criterion by criterion, and look for what is absent.
  correctness: >
    break it, with unusual input, a failing dependency, two callers at once, or an attacker.
  standards: >
    the conventions, and whether the tests would notice if the code were wrong.
evidence_gatherer: >
  A diff hides its context. Open each changed function whole, find who calls it, and
  read the tests that claim to cover it.
refutation_prompt: >
  Names, comments and tests say what the author hoped. Trust only what the statements
  do. A defect needs a concrete trigger: if you cannot name one, keep looking or drop it.
lenses:
  - id: spec
    prompt: |
      For each criterion, find the lines that make it true for every input that its
      words cover, and not only for the input in its check. Report a special case that
      exists to satisfy a test, a requirement met in a weaker form, and behaviour that
      changed although the plan did not ask for it.
  - id: omissions
    prompt: |
      List what this change needs in order to work, then look for each: the caller
      that should use the new code, the other places with the same pattern, the
      migration, the setting, the documentation that is now false. Stubs, TODOs and
      options that are accepted and then ignored belong here.
  - id: correctness
    prompt: |
      Run the code in your head on nothing, on one, on the exact limit, on a duplicate,
      and on a second call. Watch units, time zones, ordering, state shared between
      callers, and the gap between checking a thing and using it.
  - id: errors
    prompt: |
      Make each call that can fail, fail. Is the failure swallowed, or turned into a
      value that looks like success? Is something left half written, locked or open?
      Does a retry repeat a side effect, or never stop? Would the message tell anyone
      what to do?
  - id: tests
    prompt: |
      For each new or changed test, imagine the feature deleted or inverted. Report the
      test if it stays green: it asserts nothing, asserts on its own mock, computes the
      expected value with the code under test, loops over nothing, or is skipped.
      Report an existing assertion that was loosened or removed.
  - id: security
    prompt: |
      Follow outside input to where it is used: a shell, a query, a path, a template,
      a deserialiser, a URL that is fetched. Check that each new entry point asks who
      is calling and whether this record is theirs, and that no secret reaches the
      source, a log or an error. Name the path from the attacker to the harm.
  - id: standards
    axis: standards
    prompt: |
      Hold the change to the conventions and lessons that you were given, and to what
      the neighbouring code does without exception. Name the rule that is broken.
      Report logic written again although the repository already has it. Leave alone
      what a formatter decides, and what is only your preference.
