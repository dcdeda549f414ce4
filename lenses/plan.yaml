name: plan
description: Is this plan worth building, complete, and provable?
subject: plan
tier: panel
emphases:
  product: >
    the person who asked for this. Would they get what they asked for, all of it,
    and nothing that they have to undo?
  design: >
    the person who will use it. Walk through their first attempt, their mistake,
    and their way back.
  engineering: >
    the person who must build and run it. Check the plan's statements about the
    code against the code.
evidence_gatherer: >
  Nothing is built yet, so the plan is the work. Before you judge it, open the
  documents that it names or grew out of (a brief, a spec, an issue, an earlier plan
  beside it) and the code that it says it will change.
refutation_prompt: >
  Picture an implementer who does exactly what is written, as cheaply as possible,
  and asks no questions. Report what would be wrong with their result.
lenses:
  - id: scope
    prompt: |
      Trace each requirement of the earlier documents into this plan. Report one that
      vanished, or shrank on the way: "must" become "should", every case become one
      case, a number loosened, a thing put off to a later step that does not exist.
      A cut that the plan states, with a reason, is a decision and not a finding.
      Report also work that nothing asked for.
  - id: contradictions
    prompt: |
      Find two statements that cannot both hold: prose against a criterion, one step
      against a later one, two values for one limit, the plan against the code as it
      stands. Quote one, and name the other in your claim.
  - id: mechanisms
    prompt: |
      For each "must", "never" and "always", find the step that makes it so. A mandate
      with no mechanism is a wish: "stays in sync", "is secure", "callers will". Look
      too for a step that needs something which no earlier step makes.
  - id: criteria
    prompt: |
      For each criterion, invent a wrong implementation that its check would accept:
      a file that merely exists, a grep that a comment satisfies, a test that the
      implementer writes to fit, one example standing for a rule. Then find promises
      in the prose that no criterion covers, and conditions that two people could
      read differently.
  - id: experience
    prompt: |
      Follow a user through what the plan describes. What do they see when there is
      nothing yet, when it is slow, when they give the wrong thing, when it fails half
      way? Can they tell what happened, and get back? Report states that the plan
      leaves to chance, where the guess matters.
  - id: feasibility
    prompt: |
      Check that the files, functions and libraries which the plan leans on exist and
      behave as it says. Ask what becomes of stored data, of existing callers, and of
      a release that must be rolled back.
