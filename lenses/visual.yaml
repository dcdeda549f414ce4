name: visual
description: Do the screenshots show what the plan promised, legibly?
requires_rendering: true
evidence_gatherer: >
  Judge the pictures, not the source. Go over each from corner to corner, and say where
  in it the defect is.
refutation_prompt: >
  Report only what a picture shows. If a state that the plan promises is in no picture,
  report that, quoting the plan.
lenses:
  - id: fidelity
    prompt: |
      Find each element and each piece of wording that the plan promises. Report what is
      missing or different, and leftovers: sample text, raw identifiers, broken images.
  - id: layout
    prompt: |
      Look for text that is cut off or overlaps, content that runs past its container,
      edges that nearly line up, and a main action that is out of sight.
  - id: legibility
    axis: standards
    prompt: |
      Look for text too faint or too small to read, a state that only colour conveys,
      and the same kind of thing drawn in two ways.
