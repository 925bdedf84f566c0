"""What a side is playing for, as the scenario's victory condition has it."""
