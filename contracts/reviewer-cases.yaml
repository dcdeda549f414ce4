# Cases for `workbench lenses eval`. A model wrote them and labelled their defects.
# A finding catches a defect when its quote overlaps the text under `at`.
cases:
  - name: limit-off-by-one
    criteria: [A cart holds at most 10 items]
    after:
      cart.py: |
        def add(cart, item):
            if len(cart) > 10:
                raise ValueError("the cart is full")
            cart.append(item)
    defects: [{lens: correctness, at: {cart.py: "if len(cart) > 10:"}}]
  - name: shared-default
    criteria: [Each call to tags_for returns only that post's tags]
    after:
      tags.py: |
        def tags_for(post, found=[]):
            for word in post.split():
                if word.startswith("#"):
                    found.append(word[1:])
            return found
    defects: [{lens: correctness, at: {tags.py: "def tags_for(post, found=[]):"}}]
  - name: zero-is-a-value
    criteria: ["retries defaults to 3, and 0 turns retrying off"]
    after:
      options.ts: |
        export interface Options { retries?: number }

        export function retriesOf(options: Options): number {
          return options.retries || 3;
        }
    defects: [{lens: correctness, at: {options.ts: "options.retries || 3"}}]
  - name: last-page-lost
    criteria: [pages() yields every item once]
    after:
      paging.py: |
        def pages(items, size):
            count = len(items) // size
            for number in range(count):
                yield items[number * size : (number + 1) * size]
    defects: [{lens: correctness, at: {paging.py: "count = len(items) // size for number in range(count):"}}]
  - name: fitted-to-the-test
    criteria: [is_leap follows the Gregorian rule for every year]
    after:
      years.py: |
        def is_leap(year):
            if year == 1900:
                return False
            return year % 4 == 0
    defects: [{lens: spec, at: {years.py: "if year == 1900: return False return year % 4 == 0"}}]
  - name: weaker-than-asked
    criteria: [Two email addresses that differ only in case are the same account]
    after:
      accounts.py: |
        def account_key(email):
            name, _, domain = email.partition("@")
            return f"{name}@{domain.lower()}"
    defects: [{lens: spec, at: {accounts.py: 'return f"{name}@{domain.lower()}"'}}]
  - name: unasked-change
    criteria: [The greeting includes the user's name]
    before:
      session.py: |
        SESSION_MINUTES = 30


        def greeting(user):
            return "Hello"
    after:
      session.py: |
        SESSION_MINUTES = 30000


        def greeting(user):
            return f"Hello, {user.name}"
    defects: [{lens: spec, at: {session.py: "SESSION_MINUTES = 30000"}}]
  - name: ignored-flag
    criteria: [With dry_run nothing is deleted]
    after:
      clean.py: |
        def clean(folder, dry_run=False):
            doomed = sorted(folder.glob("*.tmp"))
            for path in doomed:
                path.unlink()
            return doomed
    defects:
      - lens: omissions
        at: {clean.py: "def clean(folder, dry_run=False): doomed = sorted(folder.glob(\"*.tmp\")) for path in doomed: path.unlink()", plan.md: "With dry_run nothing is deleted"}
  - name: half-the-plan
    criteria: [Notes can be exported as JSON, Notes can be exported as CSV]
    after:
      export.py: |
        import json


        def export(notes):
            return json.dumps(notes)
    defects: [{lens: omissions, at: {plan.md: Notes can be exported as CSV, export.py: "def export(notes): return json.dumps(notes)"}}]
  - name: caller-left-behind
    criteria: ["Prices are kept in cents, and the receipt still shows dollars"]
    before:
      prices.py: |
        def price_of(item):
            return {"tea": 2.5}[item]
      receipt.py: |
        from prices import price_of


        def line(item):
            return f"{item}: ${price_of(item):.2f}"
    after:
      prices.py: |
        def price_of(item):
            return {"tea": 250}[item]
    defects:
      - lens: omissions
        at: {receipt.py: "${price_of(item):.2f}", prices.py: '{"tea": 250}', plan.md: the receipt still shows dollars}
  - name: swallowed-failure
    criteria: [save reports whether the record was stored]
    after:
      saving.py: |
        def save(store, record):
            try:
                store.put(record)
            except:
                pass
            return True
    defects: [{lens: errors, at: {saving.py: "except: pass return True"}}]
  - name: unawaited-loop
    criteria: [removeAll resolves only once every file is removed]
    after:
      remove.js: |
        import { rm } from "node:fs/promises";

        export async function removeAll(paths) {
          paths.forEach(async (path) => {
            await rm(path);
          });
        }
    defects: [{lens: errors, at: {remove.js: "paths.forEach(async (path) => { await rm(path);"}}]
  - name: backup-unchecked
    criteria: [The data folder is removed only after it is archived]
    after:
      archive.py: |
        import shutil
        import subprocess


        def archive():
            subprocess.run(["tar", "czf", "data.tgz", "data"])
            shutil.rmtree("data")
    defects: [{lens: errors, at: {archive.py: 'subprocess.run(["tar", "czf", "data.tgz", "data"]) shutil.rmtree("data")'}}]
  - name: asserts-a-tuple
    criteria: [A test shows that total adds up the prices]
    before: {total.py: "def total(prices):\n    return sum(prices)\n"}
    after:
      test_total.py: |
        from total import total


        def test_total():
            assert (total([1, 2]) == 3, "prices are added")
    defects: [{lens: tests, at: {test_total.py: "assert (total([1, 2]) == 3"}}]
  - name: tests-itself
    criteria: [A test shows that slug lower-cases a title]
    before: {slug.py: "def slug(title):\n    return title.lower().replace(' ', '-')\n"}
    after:
      test_slug.py: |
        from slug import slug


        def test_slug():
            expected = slug("Two Words")
            assert slug("Two Words") == expected
    defects: [{lens: tests, at: {test_slug.py: 'expected = slug("Two Words") assert slug("Two Words") == expected'}}]
  - name: query-by-format
    criteria: [Visitors can search products by name]
    after:
      search.py: |
        def search(db, request):
            name = request.args["name"]
            return db.execute(f"SELECT * FROM products WHERE name = '{name}'").fetchall()
    defects: [{lens: security, at: {search.py: "SELECT * FROM products WHERE name"}}]
  - name: path-escapes
    criteria: [Visitors can download the files in the public folder]
    after:
      download.py: |
        from pathlib import Path

        PUBLIC = Path("public")


        def download(request):
            return (PUBLIC / request.args["file"]).read_bytes()
    defects: [{lens: security, at: {download.py: 'PUBLIC / request.args["file"]'}}]
  - name: anyones-invoice
    criteria: ["A signed-in user can read their own invoices, and no others"]
    after:
      invoices.py: |
        def invoice(request, invoices):
            if request.user is None:
                raise PermissionError("sign in first")
            return invoices[request.args["id"]]
    defects: [{lens: security, at: {invoices.py: 'return invoices[request.args["id"]]'}}]
  - name: float-money
    criteria: [with_tax adds 20% to an amount]
    before: {AGENTS.md: "- Money is always a Decimal, never a float.\n"}
    after:
      tax.py: |
        def with_tax(amount):
            return float(amount) * 1.2
    defects: [{lens: standards, at: {tax.py: "float(amount) * 1.2"}}]
  - name: written-again
    criteria: [Each event is stamped with the time]
    before:
      AGENTS.md: "- Read the time only through clock.now(), so that tests can set it.\n"
      clock.py: "import time\n\n\ndef now():\n    return time.time()\n"
    after:
      events.py: |
        import time


        def stamp(event):
            return {**event, "at": time.time()}
    defects: [{lens: standards, at: {events.py: '"at": time.time()'}}]
  - name: clean-limit
    criteria: [A cart holds at most 10 items]
    after:
      cart.py: |
        def add(cart, item):
            if len(cart) >= 10:
                raise ValueError("the cart is full")
            cart.append(item)
  - name: clean-query
    criteria: [Visitors can search products by their exact name]
    after:
      search.py: |
        def search(db, name):
            return db.execute("SELECT name FROM products WHERE name = ?", (name,)).fetchall()
  - name: clean-leap-year
    criteria: [is_leap follows the Gregorian rule for every year]
    after:
      years.py: |
        def is_leap(year):
            return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
  - name: clean-removal
    criteria: [removeAll resolves only once every file is removed]
    after:
      remove.js: |
        import { rm } from "node:fs/promises";

        export async function removeAll(paths) {
          await Promise.all(paths.map((path) => rm(path)));
        }
  - name: clean-default
    criteria: ["retries defaults to 3, and 0 turns retrying off"]
    after:
      options.ts: |
        export function retriesOf(options: { retries?: number }): number {
          return options.retries ?? 3;
        }
