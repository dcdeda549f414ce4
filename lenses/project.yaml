name: project
description: Does the repository as a whole hold together after this work?
subject: project
evidence_gatherer: >
  You get no diff. Start from the file list, the README, the build files and the entry
  points, and follow one real task through the code from end to end.
refutation_prompt: >
  Take each thing that the project says about itself as a claim, and look for the file
  that disproves it.
lenses:
  - id: promises
    prompt: |
      Check the README and the plan against the code: each command, option, default and
      guarantee. Report what is described and absent, or present and different.
  - id: first-run
    prompt: |
      Follow the set-up steps as a newcomer on a clean machine. Report an undeclared
      dependency, a setting that nothing mentions, a file that the package leaves out,
      and a path that exists only on its author's machine.
  - id: structure
    axis: standards
    prompt: |
      Find one decision that is made in two places which could disagree, a dependency
      that points against the stated layering, and code that nothing reaches. Say what
      the next change would break because of it.
  - id: safety-net
    axis: standards
    prompt: |
      Name the behaviour whose failure would hurt most, then find the test that guards
      it and the job that runs that test. Report what is unguarded, excluded or allowed
      to fail.
