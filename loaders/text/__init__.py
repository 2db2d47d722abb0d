"""Japanese text: tokens, phrases and dependencies."""
