"""`hotpod race`: several coding agents do one task, in a real round on a private local site."""
