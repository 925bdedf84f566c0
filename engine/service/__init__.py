"""What members do, and what the passing of time does. Each use runs in one Transaction."""
