# The libFuzzer targets behind ./dev fuzz.
