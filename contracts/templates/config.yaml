# Every setting is optional.
# target: main       # the branch that work lands on
# timeout: 600       # seconds for each check
# setup: make deps   # prepares a scratch copy, if checks cannot run in one; you approve it first
# tests: [checks/**]        # only if `freeze` is wrong about which files are tests
# elevated: [migrations/]   # a change here needs a person's signature
