"""The one HTTP client, with its host guard, limits, cache and browser."""
