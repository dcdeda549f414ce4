# Every setting is optional.
# target: main       # the branch that work lands on
# timeout: 600       # seconds for each check
# setup: make deps   # prepares a temporary worktree; runs only once you approve it
# elevated: [migrations/]   # a change here needs a person's signature
