"""The workbench's views: what each puts in the panes, and what its keys do."""
