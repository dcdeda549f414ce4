"""Writing files for a person to edit: new plans, drafted checks and lessons."""
