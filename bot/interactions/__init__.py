"""From a member's command or tap to the engine's services, and back as a private answer."""
