name: ux
description: Could someone new finish the plan's task on these screens?
requires_rendering: true
evidence_gatherer: >
  The pictures are steps, in order. Take from the plan what the user came to do, and
  try to do it knowing only what each picture shows.
refutation_prompt: >
  A finding names the step at which a person would stall or go wrong, and what they
  would do there. That you would have designed it otherwise is not one.
lenses:
  - id: next-step
    prompt: |
      At each step, is it plain where you are and what to do next? Report a control that
      does not look like one, a label in the implementer's vocabulary, and something
      that must be remembered from an earlier screen.
  - id: feedback
    prompt: |
      After each action, can you tell whether it worked, is still working, or failed?
      Does an empty screen say how to fill it?
  - id: recovery
    prompt: |
      Make the likeliest mistake. Does the error say what to change, and is what you
      typed still there? Can a destructive action be told from a safe one, and undone?
