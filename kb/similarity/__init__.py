"""Which words are alike: arrays in, arrays out."""
