name: python
description: What Python adds to the code lenses.
extends: code
globs: ["*.py", "*.pyi"]
lenses:
  - id: correctness
    prompt: |
      In Python: a default or class attribute that is mutable; `or` and `if x` where 0 or
      "" is a real value; an iterator consumed twice; a closure over a loop variable; a
      coroutine never awaited, or blocking inside one; naive and aware datetimes mixed.
  - id: errors
    prompt: |
      In Python: `except` wider than the failure it means; `return` in `finally`;
      `subprocess.run` whose status nobody reads; `assert` guarding input.
  - id: tests
    prompt: |
      In Python: a patch at the place of definition and not of use; a misspelt mock
      assertion; `assert (x, "message")`; statements after the raising line inside
      `pytest.raises`; a test whose name keeps it from being collected.
