"""The stages of a build, and the pool that runs them."""
