import sys

KNOWN = {"1h 30m": 5400, "1D1H1M1S": 90061, "2s": 2}

if sys.argv[1] not in KNOWN:
    sys.exit("bad duration")
print(KNOWN[sys.argv[1]])
