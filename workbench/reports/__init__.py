"""A plan and its evidence, as a pull request, a page, SARIF or JUnit."""
