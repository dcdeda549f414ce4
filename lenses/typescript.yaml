name: typescript
description: What TypeScript and JavaScript add to the code lenses.
extends: code
globs: ["*.ts", "*.tsx", "*.mts", "*.cts", "*.js", "*.jsx", "*.mjs", "*.cjs"]
lenses:
  - id: correctness
    prompt: |
      In TypeScript: `as`, `!` or `any` standing in for a check on outside data; `||`
      where 0 or "" is a real value; `sort()` on numbers, or on an array that is shared;
      a union member that a switch forgets; a hook that reads stale state.
  - id: errors
    prompt: |
      In TypeScript: a promise that nobody awaits, as under `forEach(async …)`; a promise
      returned from inside `try` without `await`; `fetch` whose `ok` nobody reads.
  - id: tests
    prompt: |
      In TypeScript: `expect(x)` with no matcher; `rejects` or `resolves` not awaited; a
      leftover `.only`; a snapshot that was regenerated to match.
